BEGIN TRANSACTION;
CREATE TABLE tajo_alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT tajo_alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "tajo_alembic_version" VALUES('0007');
CREATE TABLE tajo_allowance (
	id INTEGER NOT NULL, 
	account_id TEXT NOT NULL, 
	at DOUBLE NOT NULL, spender TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "tajo_allowance" VALUES(1,'4fd4ac24cf1924dd515a1e60e59d8f8d',1781524800.0,'contacts');
INSERT INTO "tajo_allowance" VALUES(2,'dd6eda34d13e0eb2',1781528402.04082,'contacts');
INSERT INTO "tajo_allowance" VALUES(3,'dd6eda34d13e0eb2',1.78152930214286088937e+09,'orders');
INSERT INTO "tajo_allowance" VALUES(4,'dd6eda34d13e0eb2',1.78152930214286088937e+09,'orders');
INSERT INTO "tajo_allowance" VALUES(5,'dd6eda34d13e0eb2',1.78153110234694290157e+09,'orders');
INSERT INTO "tajo_allowance" VALUES(6,'dd6eda34d13e0eb2',1.78153110234694290157e+09,'orders');
INSERT INTO "tajo_allowance" VALUES(7,'dd6eda34d13e0eb2',1.78153110244898390764e+09,'orders');
CREATE TABLE tajo_bookmarks (
	scope TEXT NOT NULL, 
	name TEXT NOT NULL, 
	content TEXT NOT NULL, 
	PRIMARY KEY (scope, name)
);
INSERT INTO "tajo_bookmarks" VALUES('account dd6eda34d13e0eb2','account','{"adopted_at":null,"former_list_ids":[],"unknown_sends_before":null,"found_ahead_at":null}');
INSERT INTO "tajo_bookmarks" VALUES('acme_orders','events switched on','{"order_paid":"2026-06-15T12:00:00Z"}');
INSERT INTO "tajo_bookmarks" VALUES('tajo.yaml','last valid','{"shops":{"acme":{"domain":"acme.myshopify.com","access_token_env":"SHOPIFY_ACCESS_TOKEN","client_id_env":null,"client_secret_env":null,"webhook_secret_env":null,"base_url":null,"timeout_seconds":30.0}},"brevo_accounts":{"main":{"api_key_env":"BREVO_API_KEY","base_url":"https://api.brevo.com/v3","timeout_seconds":30.0,"requests_in_flight":1,"requests_per_second":null,"hourly_allowance":null}},"syncs":{"acme_contacts":{"kind":"contacts","shop":"acme","brevo_account":"main","start_date":"2026-01-01","require_double_opt_in":false,"interval_minutes":15,"retry_waits_seconds":[],"lease":{"ttl_seconds":900.0,"heartbeat_seconds":300.0},"budget":{"seconds":720.0,"requests":null,"writes":null},"read":{"page_size":250,"overlap_seconds":600.0,"recheck_seconds":10.0,"withdrawals_every_seconds":300.0},"health":{"pause_after_failures":5,"resume_after_outage":false,"freshness_hours":24.0,"freshness_minute":13,"zero_record_runs":null,"broken_after_rejections":20,"max_rejected_share":0.05,"min_volume_share":0.25,"max_consent_change_share":0.25},"sweep":{"every_hours":24.0,"max_vanished_share":0.1,"max_removed_share":0.25,"order_grace_seconds":300.0},"retention":{"done_keys_days":7,"staging_hours":24.0,"quiet_runs_days":null},"list_id":7,"lists":[],"exclude":[],"attributes":{"FIRSTNAME":"first_name","LASTNAME":"last_name","SMS":"phone"},"consent_conflict":"shopify","bulk":{"enabled":true,"min_contacts":1000,"lost_reply_seconds":600.0,"give_up_seconds":3600.0}},"acme_orders":{"kind":"orders","shop":"acme","brevo_account":"main","start_date":"2026-01-01","require_double_opt_in":false,"interval_minutes":60,"retry_waits_seconds":[60.0,120.0,240.0,480.0],"lease":{"ttl_seconds":900.0,"heartbeat_seconds":300.0},"budget":{"seconds":720.0,"requests":null,"writes":null},"read":{"page_size":250,"overlap_seconds":600.0,"recheck_seconds":10.0,"withdrawals_every_seconds":300.0},"health":{"pause_after_failures":5,"resume_after_outage":false,"freshness_hours":24.0,"freshness_minute":13,"zero_record_runs":null,"broken_after_rejections":20,"max_rejected_share":0.05,"min_volume_share":0.25,"max_consent_change_share":0.25},"sweep":{"every_hours":24.0,"max_vanished_share":0.1,"max_removed_share":0.25,"order_grace_seconds":300.0},"retention":{"done_keys_days":7,"staging_hours":24.0,"quiet_runs_days":null},"buyers":"consenting","exclude":[],"live_hours":24.0,"events":["paid"],"product_url":null}},"alerts":{"url_env":null,"heartbeat_url_env":null,"min_severity":"warning"}}');
INSERT INTO "tajo_bookmarks" VALUES('acme_contacts','directory','{"began_at":"2026-06-15T12:45:01.632656Z","offset":3,"finished_at":"2026-06-15T12:45:01.632656Z","changes_since":"2026-06-15T12:44:59.632656Z"}');
INSERT INTO "tajo_bookmarks" VALUES('acme_contacts','sweep','{"began_at":"2026-06-15T12:45:01.632656Z","touched_at":"2026-06-15T12:45:01.632656Z","finished_at":null,"is_repairing":true,"phase":3,"place":null,"since":null,"read_back":0,"compared":2,"total":2,"differences":{},"harmless":["rejected","waiting","subscribed_but_blocked","contact_deleted","removed_from_list","left_list","signed_up_in_brevo","held_back"],"stopped":null,"note":null}');
CREATE TABLE tajo_conditions (
	sync TEXT NOT NULL, 
	name TEXT NOT NULL, 
	severity TEXT NOT NULL, 
	since DOUBLE NOT NULL, 
	PRIMARY KEY (sync, name)
);
CREATE TABLE tajo_consents (
	account_id TEXT NOT NULL, 
	customer_id TEXT NOT NULL, 
	read_at DOUBLE NOT NULL, 
	email TEXT, 
	email_was TEXT, 
	email_changed_at DOUBLE, 
	sms TEXT, 
	sms_was TEXT, 
	sms_changed_at DOUBLE, 
	PRIMARY KEY (account_id, customer_id)
);
INSERT INTO "tajo_consents" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7111647814898',1781525700.0,'given',NULL,NULL,'absent',NULL,NULL);
INSERT INTO "tajo_consents" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7493613826138',1781528402.0,'withdrawn','given',1781528402.0,'absent',NULL,NULL);
INSERT INTO "tajo_consents" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7729681803647',1781525700.0,'given',NULL,NULL,'absent',NULL,NULL);
INSERT INTO "tajo_consents" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7347715792407',1781528402.0,'given',NULL,NULL,'absent',NULL,NULL);
CREATE TABLE tajo_contacts (
	account_id TEXT NOT NULL, 
	address TEXT NOT NULL, 
	contact_id BIGINT, 
	customer_id TEXT, 
	revision INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	PRIMARY KEY (account_id, address)
);
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','d5b491facf1278922ed627a90ad95305',1,'gid://shopify/Customer/7111647814898',3,'{"address":"d5b491facf1278922ed627a90ad95305","contact_id":1,"customer_id":"gid://shopify/Customer/7111647814898","decided_at":"2026-06-15T12:45:01Z","email":{"block":"ours","blocked_at":"2026-06-15T12:45:01.734697Z","is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.122451Z","held_until":"2026-06-15T12:15:01.122451Z"},"list_ids":[7],"may_be_ours":true,"written":{"FIRSTNAME":"5d896d5d575ef289cb80a907d344e4a1","LASTNAME":"50c45173aad2fac0d3a063b782a929f6"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','05d86541cd050acaa4e3d5bcb60ccac6',2,'gid://shopify/Customer/7493613826138',5,'{"address":"05d86541cd050acaa4e3d5bcb60ccac6","contact_id":2,"customer_id":"gid://shopify/Customer/7493613826138","decided_at":"2026-06-15T13:30:02Z","email":{"block":"ours","blocked_at":"2026-06-15T13:30:02.244902Z","is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.122451Z","held_until":"2026-06-15T12:15:01.122451Z"},"list_ids":[7],"may_be_ours":true,"written":{"FIRSTNAME":"5d896d5d575ef289cb80a907d344e4a1","LASTNAME":"50c45173aad2fac0d3a063b782a929f6"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','34615b8576fde57ef6db7d579167fbb5',3,'gid://shopify/Customer/7729681803647',2,'{"address":"34615b8576fde57ef6db7d579167fbb5","contact_id":3,"customer_id":"gid://shopify/Customer/7729681803647","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.122451Z","held_until":"2026-06-15T12:15:01.122451Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"5d896d5d575ef289cb80a907d344e4a1","LASTNAME":"50c45173aad2fac0d3a063b782a929f6"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','ee55c1a28a683026aa00919bd8e0138a',4,'gid://shopify/Customer/7347715792407',2,'{"address":"ee55c1a28a683026aa00919bd8e0138a","contact_id":4,"customer_id":"gid://shopify/Customer/7347715792407","is_released":true,"email":{"block":"ours","blocked_at":"2026-06-15T13:45:02.346943Z","held_until":"2026-06-15T13:45:02.346943Z"},"sms":{"block":"ours","blocked_at":"2026-06-15T13:45:02.346943Z","held_until":"2026-06-15T13:45:02.346943Z"},"may_be_ours":true}');
CREATE TABLE tajo_cursors (
	sync TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	cursor TEXT NOT NULL, 
	PRIMARY KEY (sync, lane)
);
INSERT INTO "tajo_cursors" VALUES('acme_contacts','scheduled','{"began_at":null,"position":"2026-06-15T12:45:01Z","days":null,"scan":null}');
INSERT INTO "tajo_cursors" VALUES('acme_orders','scheduled','{"began_at":"2026-06-15T12:30:01Z","position":"2026-06-15T13:45:02Z","days":null,"scan":null}');
INSERT INTO "tajo_cursors" VALUES('acme_contacts','withdrawals','{"began_at":null,"position":"2026-06-15T13:30:02Z","days":null,"scan":null}');
CREATE TABLE tajo_directory (
	scope TEXT NOT NULL, 
	contact_id BIGINT NOT NULL, 
	address TEXT NOT NULL, 
	number TEXT, 
	contact TEXT NOT NULL, 
	PRIMARY KEY (scope, contact_id)
);
INSERT INTO "tajo_directory" VALUES('acme_contacts',1,'d5b491facf1278922ed627a90ad95305',NULL,'{"contact_id":1,"address":"d5b491facf1278922ed627a90ad95305","created_at":"2026-06-15T12:15:01.428000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"5d896d5d575ef289cb80a907d344e4a1","LASTNAME":"50c45173aad2fac0d3a063b782a929f6","EXT_ID":"25afedfb0fa502c80b791676927d8197"},"has_our_ext_id":true}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',2,'05d86541cd050acaa4e3d5bcb60ccac6',NULL,'{"contact_id":2,"address":"05d86541cd050acaa4e3d5bcb60ccac6","created_at":"2026-06-15T12:15:01.530000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"5d896d5d575ef289cb80a907d344e4a1","LASTNAME":"50c45173aad2fac0d3a063b782a929f6","EXT_ID":"99e594cdc283425e2ac7219ce26b8c04"},"has_our_ext_id":true}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',3,'34615b8576fde57ef6db7d579167fbb5',NULL,'{"contact_id":3,"address":"34615b8576fde57ef6db7d579167fbb5","created_at":"2026-06-15T12:15:01.632000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"5d896d5d575ef289cb80a907d344e4a1","LASTNAME":"50c45173aad2fac0d3a063b782a929f6","EXT_ID":"751fb8f3846cdf7ebb72e728a7a21dc8"},"has_our_ext_id":true}');
CREATE TABLE tajo_hash_key (
	"key" TEXT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "tajo_hash_key" VALUES('57b88ee368d21f9d5c40e5be34c9edae6dc58670365c62921d76e064f79b238b');
CREATE TABLE tajo_identities (
	key_hash TEXT NOT NULL, 
	account_id TEXT NOT NULL, 
	checked_at DOUBLE NOT NULL, 
	PRIMARY KEY (key_hash)
);
INSERT INTO "tajo_identities" VALUES('4fd4ac24cf1924dd515a1e60e59d8f8d','dd6eda34d13e0eb2',1781528402.04082);
CREATE TABLE tajo_inbox (
	sync TEXT NOT NULL, 
	task TEXT NOT NULL, 
	record_id TEXT NOT NULL, 
	arrivals INTEGER NOT NULL, 
	received_at DOUBLE NOT NULL, 
	checked INTEGER DEFAULT '0' NOT NULL, 
	PRIMARY KEY (sync, task, record_id)
);
INSERT INTO "tajo_inbox" VALUES('acme_orders','read','gid://shopify/Order/7583783769916',1,1.7815311025510249138e+09,0);
CREATE TABLE tajo_leases (
	name TEXT NOT NULL, 
	state TEXT NOT NULL, 
	token BIGINT NOT NULL, 
	owner TEXT, 
	expires_at DOUBLE, 
	heartbeat_at DOUBLE, 
	quarantined_until DOUBLE, 
	last_batch TEXT, 
	PRIMARY KEY (name)
);
INSERT INTO "tajo_leases" VALUES('acme_contacts','available',3,NULL,NULL,1.78152750163265609743e+09,NULL,NULL);
INSERT INTO "tajo_leases" VALUES('acme_orders','available',3,NULL,NULL,1.78153110234694290157e+09,NULL,'scheduled batch 1');
INSERT INTO "tajo_leases" VALUES('acme_contacts:opt-outs','available',3,NULL,NULL,1.78153020224490189551e+09,NULL,NULL);
CREATE TABLE tajo_ledger (
	"key" TEXT NOT NULL, 
	sync TEXT NOT NULL, 
	record_id TEXT NOT NULL, 
	action TEXT NOT NULL, 
	is_sensitive BOOLEAN NOT NULL, 
	reserved_at DOUBLE NOT NULL, 
	done_at DOUBLE, is_confirmed BOOLEAN DEFAULT 0 NOT NULL, payload_hash TEXT, summary TEXT, ended_at DOUBLE, 
	PRIMARY KEY ("key")
);
INSERT INTO "tajo_ledger" VALUES('1c80409bc26784d382bd9c2fe485e4b9','acme_contacts','gid://shopify/Customer/7111647814898','create',0,1.78152570132653307916e+09,1.78152570163265609737e+09,1,'0db344b30128790083ff07579e1a380a',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('b1b6cb6cbd66e9b4e306151b19f704bc','acme_contacts','gid://shopify/Customer/7493613826138','create',0,1.78152570132653307916e+09,1.78152570163265609737e+09,1,'ea9614e64a4586ff59cbb344fef8d93c',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('535276a579bd177939ed7b58909646d1','acme_contacts','gid://shopify/Customer/7729681803647','create',0,1.78152570132653307916e+09,1.78152570163265609737e+09,1,'d1518454e7412d16f3a802cc4872832f',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('1136f81c3ef39eddc8e6c9f0c93000c2','acme_contacts','gid://shopify/Customer/7111647814898','block',0,1.7815275019387791156e+09,NULL,0,'6f3263bd11040acce4e0adf382fa50d2',NULL,1781527502.04082);
INSERT INTO "tajo_ledger" VALUES('536073be35cd83a10342615436cf0ba5','acme_contacts:opt-outs','gid://shopify/Customer/7493613826138','block',0,1.78153020224490189551e+09,NULL,0,'e081dccead5671c9f6f01939dfd989cf',NULL,1.78153020234694290163e+09);
INSERT INTO "tajo_ledger" VALUES('d69c2ff7369b6b57ebaa8521e4522d25','acme_orders','gid://shopify/Order/7965749781156','create buyer',0,1.78153110234694290157e+09,1.78153110244898390764e+09,0,'fd865faf7f624083c3437393a1aeef5c','2026-06-15T12:45:02Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T12:45:02Z',NULL);
INSERT INTO "tajo_ledger" VALUES('585c5002f7fe4c439d35bcbcc0db9982','acme_orders','gid://shopify/Order/7965749781156','send live',0,1.78153110244898390764e+09,1.78153110244898390764e+09,1,'fd865faf7f624083c3437393a1aeef5c','2026-06-15T12:45:02Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T12:45:02Z',NULL);
CREATE TABLE tajo_list_removals (
	account_id TEXT NOT NULL, 
	customer_id TEXT NOT NULL, 
	list_id BIGINT NOT NULL, 
	cause TEXT NOT NULL, 
	contact_id BIGINT NOT NULL, 
	noticed_at DOUBLE NOT NULL, 
	share_lost DOUBLE, 
	PRIMARY KEY (account_id, customer_id, list_id)
);
CREATE TABLE tajo_opt_outs (
	account_id TEXT NOT NULL, 
	customer_id TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	PRIMARY KEY (account_id, customer_id, channel)
);
CREATE TABLE tajo_outbox (
	id INTEGER NOT NULL, 
	level TEXT NOT NULL, 
	title TEXT NOT NULL, 
	body TEXT NOT NULL, 
	sent_to JSON NOT NULL, 
	claimed_until DOUBLE, failed_at DOUBLE, 
	PRIMARY KEY (id)
);
CREATE TABLE tajo_paces (
	account_id TEXT NOT NULL, 
	bucket TEXT NOT NULL, 
	next_at DOUBLE, 
	stated_limit DOUBLE, changed_at DOUBLE, 
	PRIMARY KEY (account_id, bucket)
);
INSERT INTO "tajo_paces" VALUES('4fd4ac24cf1924dd515a1e60e59d8f8d','allowance',NULL,NULL,NULL);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','contacts',1.78153110265306591991e+09,NULL,1.78153110244898390764e+09);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','allowance',NULL,NULL,NULL);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','orders',1.78153110265306591991e+09,NULL,1.78153110244898390764e+09);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','events',NULL,NULL,NULL);
CREATE TABLE tajo_read_back (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	content TEXT NOT NULL, 
	PRIMARY KEY (scope, id)
);
CREATE TABLE tajo_records (
	sync TEXT NOT NULL, 
	pair TEXT NOT NULL, 
	record_id TEXT NOT NULL, 
	updated_at DOUBLE NOT NULL, 
	read_at DOUBLE NOT NULL, 
	outcome TEXT NOT NULL, 
	reason TEXT, 
	detail TEXT, 
	is_withdrawal BOOLEAN NOT NULL, 
	settled_hash TEXT, 
	confirmed_hash TEXT, 
	written_at DOUBLE, 
	receipt TEXT, summary TEXT, content_hash TEXT, waiting_since DOUBLE, counted_as TEXT, part_of TEXT, look_again_at DOUBLE, fields TEXT, 
	PRIMARY KEY (sync, pair, record_id)
);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7111647814898',1781524800.0,1781527501.0,'pending',NULL,NULL,1,NULL,'',1.78152570163265609737e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7493613826138',1781524800.0,1781525700.0,'delivered','created',NULL,0,NULL,'',1.78152570163265609737e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7729681803647',1781524800.0,1781525700.0,'delivered','created',NULL,0,'d1518454e7412d16f3a802cc4872832f','d1518454e7412d16f3a802cc4872832f',1.78152570163265609737e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts:opt-outs','fcd724b1fe10','gid://shopify/Customer/7493613826138',31536000.0,1781530202.0,'pending',NULL,NULL,1,NULL,'',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7965749781156',1781527502.0,1781531102.0,'delivered','live',NULL,0,'fd865faf7f624083c3437393a1aeef5c','fd865faf7f624083c3437393a1aeef5c',1.78153110244898390764e+09,NULL,'2026-06-15T12:45:02Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T12:45:02Z','a75d6eb88871bd26fd11c11ce54207c8',NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7965749781156#order_paid',1781527502.0,1781531102.0,'pending','buyer_not_mailable',NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,1.78152930224490189557e+09,NULL,'gid://shopify/Order/7965749781156',NULL,NULL);
CREATE TABLE tajo_runs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	run_id TEXT NOT NULL, 
	sync TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	status TEXT NOT NULL, 
	started_at DOUBLE NOT NULL, 
	finished_at DOUBLE, 
	error_code TEXT, 
	error TEXT, 
	changed INTEGER NOT NULL, 
	readers INTEGER NOT NULL, 
	report TEXT NOT NULL
, staged TEXT);
INSERT INTO "tajo_runs" VALUES(1,'run-1','acme_contacts','scheduled','succeeded',1.78152570091836905475e+09,1.78152570163265609737e+09,NULL,NULL,3,0,'{"read":3,"changed":3,"polled":0,"unannounced":0,"recent_changes":3,"worked":3,"outcomes":{"delivered":3},"reasons":{"delivered: created":3},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":5,"brevo_writes":3},"writes":3,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":3,"witness_seen":3,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:15:00Z","days_read":["2026-01-01","2026-06-15"],"days_delivered":["2026-01-01","2026-06-15"]}','{"batches":1,"records":3,"is_whole":true,"is_test_batch":false,"days":["2026-01-01","2026-06-15"],"estimated_writes":3,"estimated_seconds":0.01}');
INSERT INTO "tajo_runs" VALUES(2,'run-2','acme_orders','scheduled','succeeded',1.78152660163265609744e+09,1.78152660163265609744e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:30:01Z","days_read":null,"days_delivered":null}','{"batches":1,"records":0,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO "tajo_runs" VALUES(3,'run-3','acme_contacts','scheduled','succeeded',1.78152750163265609743e+09,1.78152750163265609743e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:15:00Z","cursor_after":"2026-06-15T12:45:01Z","days_read":["2026-06-15","2026-06-15"],"days_delivered":["2026-06-15","2026-06-15"]}','{"batches":1,"records":0,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO "tajo_runs" VALUES(4,'run-4','acme_contacts','upkeep','failed',1.78152750163265609743e+09,1781527502.04082,'brevo_unavailable','Brevo answered HTTP 503. That was attempt 1 of 1. If it lasts, see status.brevo.com.',0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":0,"opt_out_error":null,"calls":{"shopify_reads":7,"brevo_reads":4,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}',NULL);
INSERT INTO "tajo_runs" VALUES(5,'run-4:opt-outs-c1a940ba','acme_contacts:opt-outs','opt_outs','succeeded',1.78152750163265609743e+09,1.78152750163265609743e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}',NULL);
INSERT INTO "tajo_runs" VALUES(6,'run-5','acme_contacts','scheduled','refused',1781528402.04082,1781528402.04082,'rule_edited','The rule of acme_contacts has been edited since it was published. Run `tajo preview acme_contacts`, then `tajo publish acme_contacts`.',0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":1,"opt_out_error":"Brevo answered HTTP 503. That was attempt 1 of 1. If it lasts, see status.brevo.com.","calls":{},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}',NULL);
INSERT INTO "tajo_runs" VALUES(7,'run-5:opt-outs-8ee9a629','acme_contacts:opt-outs','opt_outs','failed',1781528402.04082,1.78152840214286088942e+09,'brevo_unavailable','Brevo answered HTTP 503. That was attempt 1 of 1. If it lasts, see status.brevo.com.',0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":4,"brevo_reads":2,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}',NULL);
INSERT INTO "tajo_runs" VALUES(8,'run-6','acme_orders','scheduled','succeeded',1.78152930214286088937e+09,1.78152930224490189557e+09,NULL,NULL,0,0,'{"read":2,"changed":1,"polled":1,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{"pending":2},"reasons":{"pending: buyer_not_mailable":2},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":4},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:30:01Z","cursor_after":"2026-06-15T13:15:02Z","days_read":null,"days_delivered":null}','{"batches":1,"records":1,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":1,"estimated_seconds":0.2}');
INSERT INTO "tajo_runs" VALUES(9,'run-7','acme_contacts','scheduled','refused',1.78153020224490189551e+09,1.78153020224490189551e+09,'rule_edited','The rule of acme_contacts has been edited since it was published. Run `tajo preview acme_contacts`, then `tajo publish acme_contacts`.',0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":1,"opt_out_error":"Brevo answered HTTP 503. That was attempt 1 of 1. If it lasts, see status.brevo.com.","calls":{},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}',NULL);
INSERT INTO "tajo_runs" VALUES(10,'run-7:opt-outs-3c767202','acme_contacts:opt-outs','opt_outs','failed',1.78153020224490189551e+09,1.78153020234694290163e+09,'brevo_unavailable','Brevo answered HTTP 503. That was attempt 1 of 1. If it lasts, see status.brevo.com.',0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":4,"brevo_reads":1,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}',NULL);
INSERT INTO "tajo_runs" VALUES(11,'run-8','acme_orders','scheduled','succeeded',1.78153110234694290157e+09,1.7815311025510249138e+09,NULL,NULL,1,0,'{"read":2,"changed":0,"polled":0,"unannounced":0,"recent_changes":1,"worked":1,"outcomes":{"delivered":1,"pending":1},"reasons":{"delivered: live":1,"pending: buyer_not_mailable":1},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":4,"brevo_reads":5,"brevo_writes":2},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T13:15:02Z","cursor_after":"2026-06-15T13:45:02Z","days_read":null,"days_delivered":null}','{"batches":1,"records":0,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
CREATE TABLE tajo_staging (
	sync TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	staged_at DOUBLE NOT NULL, 
	size INTEGER NOT NULL, 
	batch TEXT NOT NULL, 
	PRIMARY KEY (sync, run_id, number)
);
CREATE TABLE tajo_swept (
	scope TEXT NOT NULL, 
	record_id TEXT NOT NULL, 
	difference TEXT, 
	is_repaired BOOLEAN NOT NULL, 
	PRIMARY KEY (scope, record_id)
);
INSERT INTO "tajo_swept" VALUES('acme_contacts','gid://shopify/Customer/7493613826138',NULL,0);
INSERT INTO "tajo_swept" VALUES('acme_contacts','gid://shopify/Customer/7729681803647',NULL,0);
INSERT INTO "tajo_swept" VALUES('acme_contacts','gid://shopify/Customer/7111647814898','customer_gone',0);
CREATE TABLE tajo_syncs (
	sync TEXT NOT NULL, 
	previewed_digest TEXT, 
	previewed_terms JSON, 
	digest TEXT, 
	terms JSON, 
	shop_id TEXT, 
	account_id TEXT, 
	published_at DOUBLE, 
	published_after_run BIGINT, 
	paused_at DOUBLE, 
	pause_reason TEXT, paused_by TEXT, settings JSON, proven_settings JSON, resumed_at DOUBLE, schedule_off_at DOUBLE, 
	PRIMARY KEY (sync)
);
INSERT INTO "tajo_syncs" VALUES('acme_contacts','3b665425ba2b0c41','{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}','3b665425ba2b0c41','{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}','gid://shopify/Shop/1','dd6eda34d13e0eb2',1.78152480061224603646e+09,0,NULL,NULL,NULL,'{"rule": {"kind": "contacts", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}','{"rule": {"kind": "contacts", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}',NULL,NULL);
INSERT INTO "tajo_syncs" VALUES('acme_orders','ffd59f0ed912d169','{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "events": ["paid"], "shop": "acme.myshopify.com"}','ffd59f0ed912d169','{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "events": ["paid"], "shop": "acme.myshopify.com"}','gid://shopify/Shop/1','dd6eda34d13e0eb2',1.78152480081632804873e+09,0,NULL,NULL,NULL,'{"rule": {"kind": "orders", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 60, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}','{"rule": {"kind": "orders", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 60, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}',NULL,NULL);
CREATE TABLE tajo_tombstones (
	hash TEXT NOT NULL, 
	erased_at DOUBLE NOT NULL, erasure TEXT, is_undone BOOLEAN DEFAULT 0 NOT NULL, was_email_blocked BOOLEAN DEFAULT 0 NOT NULL, was_sms_blocked BOOLEAN DEFAULT 0 NOT NULL, is_final BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (hash)
);
CREATE TABLE tajo_totals (
	sync TEXT NOT NULL, 
	pair TEXT NOT NULL, 
	day DATE NOT NULL, 
	label TEXT NOT NULL, 
	records BIGINT NOT NULL, 
	is_shown BOOLEAN NOT NULL, 
	PRIMARY KEY (sync, pair, day, label)
);
INSERT INTO "tajo_totals" VALUES('acme_contacts','fcd724b1fe10','2026-06-15','delivered',3,0);
INSERT INTO "tajo_totals" VALUES('acme_orders','fcd724b1fe10','2026-06-15','delivered',1,0);
CREATE TABLE tajo_trail (
	id INTEGER NOT NULL, 
	lease TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	state TEXT NOT NULL, 
	actor TEXT NOT NULL, 
	why TEXT NOT NULL, 
	evidence JSON, 
	PRIMARY KEY (id)
);
CREATE TABLE tajo_withdrawals (
	account_id TEXT NOT NULL, 
	customer_id TEXT NOT NULL, 
	sync TEXT NOT NULL, 
	email_at DOUBLE, 
	sms_at DOUBLE, 
	waiting_since DOUBLE, 
	refusal TEXT, 
	taken_over_at DOUBLE, 
	PRIMARY KEY (account_id, customer_id, sync)
);
INSERT INTO "tajo_withdrawals" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7493613826138','acme_contacts',1781530202.0,1781530202.0,1781528402.04082,NULL,NULL);
INSERT INTO "tajo_withdrawals" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7347715792407','acme_contacts',NULL,1781528402.0,NULL,NULL,NULL);
CREATE INDEX ix_tajo_allowance_account_id ON tajo_allowance (account_id);
CREATE INDEX ix_tajo_contacts_customer_id_account_id ON tajo_contacts (customer_id, account_id);
CREATE INDEX ix_tajo_contacts_contact_id_account_id ON tajo_contacts (contact_id, account_id);
CREATE INDEX ix_tajo_directory_address_scope ON tajo_directory (address, scope);
CREATE INDEX ix_tajo_directory_number_scope ON tajo_directory (number, scope);
CREATE INDEX ix_tajo_ledger_sync_done_at_record_id ON tajo_ledger (sync, done_at, record_id);
CREATE UNIQUE INDEX ix_tajo_runs_run_id_sync ON tajo_runs (run_id, sync);
CREATE INDEX ix_tajo_runs_sync_id ON tajo_runs (sync, id);
CREATE INDEX ix_tajo_trail_lease ON tajo_trail (lease);
CREATE INDEX ix_tajo_withdrawals_sync_waiting_since ON tajo_withdrawals (sync, waiting_since);
CREATE INDEX ix_tajo_records_sync_waiting_since ON tajo_records (sync, waiting_since) WHERE waiting_since IS NOT NULL;
CREATE INDEX ix_tajo_records_sync_part_of ON tajo_records (sync, part_of) WHERE part_of IS NOT NULL;
CREATE INDEX ix_tajo_records_sync_look_again_at ON tajo_records (sync, look_again_at) WHERE look_again_at IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('tajo_runs',11);
COMMIT;
