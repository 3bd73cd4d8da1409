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
INSERT INTO "tajo_allowance" VALUES(1,'d12ad89cc5c6c638a3b19c4bd82fc3f0',1781524800.0,'contacts');
INSERT INTO "tajo_allowance" VALUES(12,'dd6eda34d13e0eb2',1.78153207418367791172e+09,'checkouts');
INSERT INTO "tajo_allowance" VALUES(13,'dd6eda34d13e0eb2',1.78153207418367791172e+09,'checkouts');
INSERT INTO "tajo_allowance" VALUES(14,'dd6eda34d13e0eb2',1.78153297489796495441e+09,'orders');
INSERT INTO "tajo_allowance" VALUES(15,'dd6eda34d13e0eb2',1.78153297500000596048e+09,'orders');
INSERT INTO "tajo_allowance" VALUES(16,'dd6eda34d13e0eb2',1.78153297500000596048e+09,'orders');
INSERT INTO "tajo_allowance" VALUES(17,'dd6eda34d13e0eb2',1.78153297500000596048e+09,'products');
INSERT INTO "tajo_allowance" VALUES(18,'dd6eda34d13e0eb2',1.78153297500000596048e+09,'products');
INSERT INTO "tajo_allowance" VALUES(19,'dd6eda34d13e0eb2',1.78153387500000596043e+09,'orders');
INSERT INTO "tajo_allowance" VALUES(20,'dd6eda34d13e0eb2',1.78153387500000596043e+09,'orders');
INSERT INTO "tajo_allowance" VALUES(21,'dd6eda34d13e0eb2',1.78153387500000596043e+09,'orders');
CREATE TABLE tajo_bookmarks (
	scope TEXT NOT NULL, 
	name TEXT NOT NULL, 
	content TEXT NOT NULL, 
	PRIMARY KEY (scope, name)
);
INSERT INTO "tajo_bookmarks" VALUES('account dd6eda34d13e0eb2','account','{"adopted_at":null,"former_list_ids":[],"unknown_sends_before":null,"found_ahead_at":null}');
INSERT INTO "tajo_bookmarks" VALUES('acme_orders','events switched on','{"order_paid":"2026-06-15T12:00:00Z","order_fulfilled":"2026-06-15T12:00:00Z","order_delivered":"2026-06-15T12:00:00Z","order_refunded":"2026-06-15T12:00:00Z","order_cancelled":"2026-06-15T12:00:00Z"}');
INSERT INTO "tajo_bookmarks" VALUES('tajo.yaml','last valid','{"shops":{"acme":{"domain":"acme.myshopify.com","access_token_env":"SHOPIFY_ACCESS_TOKEN","client_id_env":null,"client_secret_env":null,"webhook_secret_env":null,"base_url":null,"timeout_seconds":30.0}},"brevo_accounts":{"main":{"api_key_env":"BREVO_API_KEY","base_url":"https://api.brevo.com/v3","timeout_seconds":30.0,"requests_in_flight":1,"requests_per_second":null,"hourly_allowance":null}},"syncs":{"acme_checkouts":{"kind":"checkouts","shop":"acme","brevo_account":"main","start_date":"2026-01-01","require_double_opt_in":false,"interval_minutes":15,"retry_waits_seconds":[60.0,120.0,240.0,480.0],"lease":{"ttl_seconds":900.0,"heartbeat_seconds":300.0},"budget":{"seconds":720.0,"requests":null,"writes":null},"read":{"page_size":250,"overlap_seconds":600.0,"recheck_seconds":10.0,"withdrawals_every_seconds":300.0},"health":{"pause_after_failures":5,"resume_after_outage":false,"freshness_hours":24.0,"freshness_minute":13,"zero_record_runs":null,"broken_after_rejections":20,"max_rejected_share":0.05,"min_volume_share":0.25,"max_consent_change_share":0.25},"sweep":{"every_hours":24.0,"max_vanished_share":0.1,"max_removed_share":0.25,"order_grace_seconds":300.0},"retention":{"done_keys_days":7,"staging_hours":24.0,"quiet_runs_days":null},"abandoned_after_minutes":60,"live_hours":24.0,"exclude":[],"product_url":null},"acme_contacts":{"kind":"contacts","shop":"acme","brevo_account":"main","start_date":"2026-01-01","require_double_opt_in":false,"interval_minutes":15,"retry_waits_seconds":[60.0,120.0,240.0,480.0],"lease":{"ttl_seconds":900.0,"heartbeat_seconds":300.0},"budget":{"seconds":720.0,"requests":null,"writes":null},"read":{"page_size":250,"overlap_seconds":600.0,"recheck_seconds":10.0,"withdrawals_every_seconds":300.0},"health":{"pause_after_failures":5,"resume_after_outage":false,"freshness_hours":24.0,"freshness_minute":13,"zero_record_runs":null,"broken_after_rejections":20,"max_rejected_share":0.05,"min_volume_share":0.25,"max_consent_change_share":0.25},"sweep":{"every_hours":24.0,"max_vanished_share":0.1,"max_removed_share":0.25,"order_grace_seconds":300.0},"retention":{"done_keys_days":7,"staging_hours":24.0,"quiet_runs_days":null},"list_id":7,"lists":[],"exclude":[],"attributes":{"FIRSTNAME":"first_name","LASTNAME":"last_name","SMS":"phone"},"consent_conflict":"shopify","bulk":{"enabled":true,"min_contacts":1000,"lost_reply_seconds":600.0,"give_up_seconds":3600.0}},"acme_orders":{"kind":"orders","shop":"acme","brevo_account":"main","start_date":"2026-01-01","require_double_opt_in":false,"interval_minutes":15,"retry_waits_seconds":[60.0,120.0,240.0,480.0],"lease":{"ttl_seconds":900.0,"heartbeat_seconds":300.0},"budget":{"seconds":720.0,"requests":null,"writes":null},"read":{"page_size":250,"overlap_seconds":600.0,"recheck_seconds":10.0,"withdrawals_every_seconds":300.0},"health":{"pause_after_failures":5,"resume_after_outage":false,"freshness_hours":24.0,"freshness_minute":13,"zero_record_runs":null,"broken_after_rejections":20,"max_rejected_share":0.05,"min_volume_share":0.25,"max_consent_change_share":0.25},"sweep":{"every_hours":24.0,"max_vanished_share":0.1,"max_removed_share":0.25,"order_grace_seconds":300.0},"retention":{"done_keys_days":7,"staging_hours":24.0,"quiet_runs_days":null},"buyers":"consenting","exclude":[],"live_hours":24.0,"events":["paid","fulfilled","delivered","refunded","cancelled"],"product_url":null},"acme_products":{"kind":"products","shop":"acme","brevo_account":"main","start_date":"2026-01-01","require_double_opt_in":false,"interval_minutes":15,"retry_waits_seconds":[60.0,120.0,240.0,480.0],"lease":{"ttl_seconds":900.0,"heartbeat_seconds":300.0},"budget":{"seconds":720.0,"requests":null,"writes":null},"read":{"page_size":250,"overlap_seconds":600.0,"recheck_seconds":10.0,"withdrawals_every_seconds":300.0},"health":{"pause_after_failures":5,"resume_after_outage":false,"freshness_hours":24.0,"freshness_minute":13,"zero_record_runs":null,"broken_after_rejections":20,"max_rejected_share":0.05,"min_volume_share":0.25,"max_consent_change_share":0.25},"sweep":{"every_hours":24.0,"max_vanished_share":0.1,"max_removed_share":0.25,"order_grace_seconds":300.0},"retention":{"done_keys_days":7,"staging_hours":24.0,"quiet_runs_days":null},"product_url":null,"collection_url":null}},"alerts":{"url_env":null,"heartbeat_url_env":null,"min_severity":"warning"}}');
INSERT INTO "tajo_bookmarks" VALUES('acme_contacts','directory','{"began_at":"2026-06-15T14:16:14.183678Z","offset":8,"finished_at":"2026-06-15T14:16:14.183678Z","changes_since":"2026-06-15T14:16:12.183678Z"}');
INSERT INTO "tajo_bookmarks" VALUES('acme_contacts','sweep','{"began_at":"2026-06-15T14:16:14.183678Z","touched_at":"2026-06-15T14:16:14.387760Z","finished_at":"2026-06-15T14:16:14.387760Z","is_repairing":true,"phase":4,"place":null,"since":null,"read_back":0,"compared":8,"total":8,"differences":{"subscribed_but_blocked":{"found":1,"repaired":0,"examples":["gid://shopify/Customer/7326429556279"]}},"harmless":["rejected","waiting","subscribed_but_blocked","contact_deleted","removed_from_list","left_list","signed_up_in_brevo","held_back"],"stopped":null,"note":null}');
INSERT INTO "tajo_bookmarks" VALUES('acme_contacts','last_sweep','{"began_at":"2026-06-15T14:16:14.183678Z","touched_at":"2026-06-15T14:16:14.387760Z","finished_at":"2026-06-15T14:16:14.387760Z","is_repairing":true,"phase":4,"place":null,"since":null,"read_back":0,"compared":8,"total":8,"differences":{"subscribed_but_blocked":{"found":1,"repaired":0,"examples":["gid://shopify/Customer/7326429556279"]}},"harmless":["rejected","waiting","subscribed_but_blocked","contact_deleted","removed_from_list","left_list","signed_up_in_brevo","held_back"],"stopped":null,"note":null}');
INSERT INTO "tajo_bookmarks" VALUES('acme_products','sweep','{"began_at":"2026-06-15T14:16:15.000006Z","touched_at":"2026-06-15T14:16:15.000006Z","finished_at":null,"is_repairing":true,"phase":4,"place":"eyJsYXN0X2lkIjoxMDAyLCJsYXN0X3ZhbHVlIjoxMDAyfQ==","since":null,"read_back":25,"compared":2,"total":8,"differences":{},"harmless":["rejected","waiting","not_kept"],"stopped":null,"note":null}');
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
INSERT INTO "tajo_consents" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7090361578770',1781525701.0,'given',NULL,NULL,'absent',NULL,NULL);
INSERT INTO "tajo_consents" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7180531522548',1781525701.0,'given',NULL,NULL,'absent',NULL,NULL);
INSERT INTO "tajo_consents" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7326429556279',1781525701.0,'given',NULL,NULL,'absent',NULL,NULL);
INSERT INTO "tajo_consents" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7472327590010',1781525701.0,'given',NULL,NULL,'absent',NULL,NULL);
INSERT INTO "tajo_consents" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7562497533788',1781525701.0,'given',NULL,NULL,'absent',NULL,NULL);
INSERT INTO "tajo_consents" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7708395567519',1781529373.0,'withdrawn','given',1781529373.0,'absent',NULL,NULL);
INSERT INTO "tajo_consents" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7854293601250',1781525701.0,'given',NULL,NULL,'absent',NULL,NULL);
INSERT INTO "tajo_consents" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7944463545028',1781525701.0,'given',NULL,NULL,'absent',NULL,NULL);
CREATE TABLE tajo_contacts (
	account_id TEXT NOT NULL, 
	address TEXT NOT NULL, 
	contact_id BIGINT, 
	customer_id TEXT, 
	revision INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	PRIMARY KEY (account_id, address)
);
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','81ea1dd22594e062bde398cad983a0c4',1,'gid://shopify/Customer/7090361578770',2,'{"address":"81ea1dd22594e062bde398cad983a0c4","contact_id":1,"customer_id":"gid://shopify/Customer/7090361578770","decided_at":"2026-06-15T12:15:01Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','e5ec1a8f58001f9dd2d5dc90643a5b65',2,'gid://shopify/Customer/7180531522548',2,'{"address":"e5ec1a8f58001f9dd2d5dc90643a5b65","contact_id":2,"customer_id":"gid://shopify/Customer/7180531522548","decided_at":"2026-06-15T12:15:01Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','c3caef3c92b75cc91f0b1f8967d004ee',3,'gid://shopify/Customer/7326429556279',3,'{"address":"c3caef3c92b75cc91f0b1f8967d004ee","contact_id":3,"customer_id":"gid://shopify/Customer/7326429556279","decided_at":"2026-06-15T12:15:01Z","email":{"block":"foreign","is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','1acdd1a255e525ad56a2748c87ded121',4,'gid://shopify/Customer/7472327590010',2,'{"address":"1acdd1a255e525ad56a2748c87ded121","contact_id":4,"customer_id":"gid://shopify/Customer/7472327590010","decided_at":"2026-06-15T12:15:01Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','afc694bb42f10c638e0a173f9c172931',5,'gid://shopify/Customer/7562497533788',2,'{"address":"afc694bb42f10c638e0a173f9c172931","contact_id":5,"customer_id":"gid://shopify/Customer/7562497533788","decided_at":"2026-06-15T12:15:01Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','0d8f6dd2f9eacecf3c7a918551b93aa9',6,'gid://shopify/Customer/7708395567519',4,'{"address":"0d8f6dd2f9eacecf3c7a918551b93aa9","contact_id":6,"customer_id":"gid://shopify/Customer/7708395567519","decided_at":"2026-06-15T13:16:13Z","email":{"block":"ours","blocked_at":"2026-06-15T13:16:13.673473Z","held_until":"2026-06-15T13:16:13.673473Z"},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"may_be_ours":true,"written":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','e28bcaf640c962e9c14285f73381dd09',7,'gid://shopify/Customer/7854293601250',2,'{"address":"e28bcaf640c962e9c14285f73381dd09","contact_id":7,"customer_id":"gid://shopify/Customer/7854293601250","decided_at":"2026-06-15T12:15:01Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7"}}');
CREATE TABLE tajo_cursors (
	sync TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	cursor TEXT NOT NULL, 
	PRIMARY KEY (sync, lane)
);
INSERT INTO "tajo_cursors" VALUES('acme_contacts','scheduled','{"began_at":null,"position":"2026-06-15T13:16:13Z","days":null,"scan":null}');
INSERT INTO "tajo_cursors" VALUES('acme_products','scheduled','{"began_at":null,"position":"2026-06-15T13:46:14Z","days":null,"scan":null}');
INSERT INTO "tajo_cursors" VALUES('acme_orders','scheduled','{"began_at":"2026-06-15T12:45:13Z","position":"2026-06-15T13:31:13Z","days":null,"scan":null}');
INSERT INTO "tajo_cursors" VALUES('acme_checkouts','scheduled','{"began_at":"2026-06-15T13:00:13Z","position":"2026-06-15T14:46:15Z","days":null,"scan":null}');
INSERT INTO "tajo_cursors" VALUES('acme_contacts','withdrawals','{"began_at":null,"position":"2026-06-15T14:16:14Z","days":null,"scan":null}');
INSERT INTO "tajo_cursors" VALUES('acme_orders','manual','{"began_at":null,"position":null,"days":["2026-01-01T00:00:00Z","2026-06-16T00:00:00Z"],"scan":{"since":"2026-01-01T00:00:00Z","until":"2026-06-16T00:00:00Z","began_at":"2026-06-15T14:16:14Z","expected":7,"seen":4,"seen_beyond":0,"unseen_newest":"gid://shopify/Order/7506769443835","page_cursor":"eyJsYXN0X2lkIjo3NjUyNjY3NDc3NTY2LCJsYXN0X3ZhbHVlIjoxNzgwMDU2MDAwMDAwfQ==","settled_at":"2026-05-29T12:00:00Z","is_recheck":false}}');
CREATE TABLE tajo_directory (
	scope TEXT NOT NULL, 
	contact_id BIGINT NOT NULL, 
	address TEXT NOT NULL, 
	number TEXT, 
	contact TEXT NOT NULL, 
	PRIMARY KEY (scope, contact_id)
);
INSERT INTO "tajo_directory" VALUES('acme_contacts',1,'81ea1dd22594e062bde398cad983a0c4',NULL,'{"contact_id":1,"address":"81ea1dd22594e062bde398cad983a0c4","created_at":"2026-06-15T12:15:02.244000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7","EXT_ID":"7623498b667a8183ede99e53c1f344f5"},"has_our_ext_id":true}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',2,'e5ec1a8f58001f9dd2d5dc90643a5b65',NULL,'{"contact_id":2,"address":"e5ec1a8f58001f9dd2d5dc90643a5b65","created_at":"2026-06-15T12:15:02.346000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7","EXT_ID":"879f1cdff30dff2d23818f34f58837ef"},"has_our_ext_id":true}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',3,'c3caef3c92b75cc91f0b1f8967d004ee',NULL,'{"contact_id":3,"address":"c3caef3c92b75cc91f0b1f8967d004ee","created_at":"2026-06-15T12:15:02.448000Z","email_blocked":true,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7","EXT_ID":"0fc49e7923fefebebd88dade995ba11e"},"has_our_ext_id":true}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',4,'1acdd1a255e525ad56a2748c87ded121',NULL,'{"contact_id":4,"address":"1acdd1a255e525ad56a2748c87ded121","created_at":"2026-06-15T12:15:02.551000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7","EXT_ID":"2702d05822e87a02c17f0448c594e4b1"},"has_our_ext_id":true}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',5,'afc694bb42f10c638e0a173f9c172931',NULL,'{"contact_id":5,"address":"afc694bb42f10c638e0a173f9c172931","created_at":"2026-06-15T12:15:02.653000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7","EXT_ID":"a5a63b1e2e438d0aa10d4fc792f0f31d"},"has_our_ext_id":true}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',6,'0d8f6dd2f9eacecf3c7a918551b93aa9',NULL,'{"contact_id":6,"address":"0d8f6dd2f9eacecf3c7a918551b93aa9","created_at":"2026-06-15T12:15:02.755000Z","email_blocked":true,"sms_blocked":true,"list_ids":[],"left_list_ids":[],"values":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7","EXT_ID":"7577475ef457c743f06e229771a15aa6"},"has_our_ext_id":true}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',7,'e28bcaf640c962e9c14285f73381dd09',NULL,'{"contact_id":7,"address":"e28bcaf640c962e9c14285f73381dd09","created_at":"2026-06-15T12:15:02.857000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"a3d6ab874df3fc449bcdbced77c58155","LASTNAME":"02e1e5b491433f16754024ad038448f7","EXT_ID":"ead5028ac04fd14eac7026e44c744194"},"has_our_ext_id":true}');
CREATE TABLE tajo_hash_key (
	"key" TEXT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "tajo_hash_key" VALUES('9ee8e526920e7da3900fef9e65c2d3d54d05c7c2bf612fe0be74fb55de0cb6f2');
CREATE TABLE tajo_identities (
	key_hash TEXT NOT NULL, 
	account_id TEXT NOT NULL, 
	checked_at DOUBLE NOT NULL, 
	PRIMARY KEY (key_hash)
);
INSERT INTO "tajo_identities" VALUES('d12ad89cc5c6c638a3b19c4bd82fc3f0','dd6eda34d13e0eb2',1.78153207418367791172e+09);
CREATE TABLE tajo_inbox (
	sync TEXT NOT NULL, 
	task TEXT NOT NULL, 
	record_id TEXT NOT NULL, 
	arrivals INTEGER NOT NULL, 
	received_at DOUBLE NOT NULL, 
	checked INTEGER DEFAULT '0' NOT NULL, 
	PRIMARY KEY (sync, task, record_id)
);
INSERT INTO "tajo_inbox" VALUES('acme_contacts','read','gid://shopify/Customer/7180531522548',1,1.78153477510204696658e+09,0);
INSERT INTO "tajo_inbox" VALUES('acme_contacts','erase','gid://shopify/Customer/7562497533788',1,1.78153477510204696658e+09,0);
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
INSERT INTO "tajo_leases" VALUES('acme_contacts','available',4,NULL,NULL,1.78153297448980093e+09,NULL,NULL);
INSERT INTO "tajo_leases" VALUES('acme_orders','available',5,NULL,NULL,1.78153387500000596043e+09,NULL,NULL);
INSERT INTO "tajo_leases" VALUES('acme_products','available',3,NULL,NULL,1.78153297500000596048e+09,NULL,NULL);
INSERT INTO "tajo_leases" VALUES('acme_checkouts','available',5,NULL,NULL,1.78153477510204696658e+09,NULL,'scheduled batch 1');
INSERT INTO "tajo_leases" VALUES('acme_contacts:opt-outs','available',1,NULL,NULL,1.78153297428571891786e+09,NULL,NULL);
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
INSERT INTO "tajo_ledger" VALUES('eb9a8f37461b4e82a1640211a129ff67','acme_contacts','gid://shopify/Customer/7090361578770','create',0,1.78152570214286088941e+09,1.78152570295918893819e+09,1,'df8dec6cb9250241ea90774f00e1c98a',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('0b9da750dfdb2320f4db02c1dd38c5a0','acme_contacts','gid://shopify/Customer/7180531522548','create',0,1.78152570214286088941e+09,1.78152570295918893819e+09,1,'1c8e76c0d86ac13b41b675369a1db9e4',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('4dabac70e24c254c1efd359481f2d16b','acme_contacts','gid://shopify/Customer/7326429556279','create',0,1.78152570214286088941e+09,1.78152570295918893819e+09,1,'e7fbc438ffe3039b50d2113df7c788bf',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('27b4a033047deff3d90d277111e798cc','acme_contacts','gid://shopify/Customer/7472327590010','create',0,1.78152570214286088941e+09,1.78152570295918893819e+09,1,'ba6ea0d84dbb64b039105b4158536fce',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('e8273ce9ef1e021d13ed6f50d1c1add4','acme_contacts','gid://shopify/Customer/7562497533788','create',0,1.78152570214286088941e+09,1.78152570295918893819e+09,1,'9e179757f4e22cb3734228ad14978649',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('0ac98108f224155ef32d42f440945a5e','acme_contacts','gid://shopify/Customer/7708395567519','create',0,1.78152570214286088941e+09,1.78152570295918893819e+09,1,'48b0fa3f602e8e4673fc4b9442aa53f7',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('d15a1746c81a1c8ef71e23a4b221d53d','acme_contacts','gid://shopify/Customer/7854293601250','create',0,1.78152570214286088941e+09,1.78152570295918893819e+09,1,'d1518454e7412d16f3a802cc4872832f',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('a7fbfd66d04beec098b18af242dbce2c','acme_contacts','gid://shopify/Customer/7944463545028','create',0,1.78152570214286088941e+09,1.78152570295918893819e+09,1,'bd14ccbae41a678e0b69c5e29c146b08',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('a201e1c8dc774a44fd766f7377926648','acme_products','gid://shopify/Collection/7111647814898','send categories',0,1.78152660295918893818e+09,1.78152660295918893818e+09,1,'42d9ce5baf73fff8c32ec5606868909a',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('a44a9fb96680e0f0a387ab7d4b69efdc','acme_products','gid://shopify/Collection/7347715792407','send categories',0,1.78152660295918893818e+09,1.78152660295918893818e+09,1,'13ac535abbdcbea833e41958ded96a68',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('177f0e3560c59ed3db7a9bb6d853f82c','acme_products','gid://shopify/Collection/7729681803647','send categories',0,1.78152660295918893818e+09,1.78152660295918893818e+09,1,'57cdfb48b1434617077154478eb4ab23',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('43da78c2c2ce6663b97617d0f27daa50','acme_products','gid://shopify/Product/1004','send product',0,1.78152660295918893818e+09,1.78152660653061699867e+09,1,'f5e041335712b0d87bd581246f3065d0',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('b659e8bb71eb8ee3ee26392b68785053','acme_products','gid://shopify/Product/1006','send product',0,1.78152660295918893818e+09,1.78152660653061699867e+09,1,'00eb2e782f7b7bd187842fcd477e7974',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('25ed8f6daebc46dc1de0c6e637b8ae8d','acme_products','gid://shopify/Product/1002','send product',0,1.78152660295918893818e+09,1.78152660653061699867e+09,1,'1273322f0abe8f247a7e90ffeda1d587',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('453be61294978ba26ca7707ca67504ea','acme_products','gid://shopify/Product/1005','send product',0,1.78152660295918893818e+09,1.78152660653061699867e+09,1,'be9f1d17adbbba0a6709afbcca7f81e2',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('eff10b78c2c7e4dfaab140eba96299eb','acme_products','gid://shopify/Product/1001','send product',0,1.78152660295918893818e+09,1.78152660653061699867e+09,1,'70006dacf8ba401838e741c251d6101d',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('21ff5410ab013a5320238d3ab30412b7','acme_products','gid://shopify/Product/1003','send product',0,1.78152660295918893818e+09,1.78152660653061699867e+09,1,'5e55423c25db6e2d6b4bb2ba448dff44',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('103d47e99a6bfcd535742ec8650486fa','acme_products','gid://shopify/Product/7382157646232','send product',0,1.78152660295918893818e+09,1.78152660653061699867e+09,1,'c479a776f12dcf80f4c41a3a3d236d87',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('c5dfa7cd32794610f509fbb4c7e87027','acme_products','gid://shopify/Product/7618225623741','send product',0,1.78152660295918893818e+09,1.78152660653061699867e+09,1,'a52e569b2779cf3834c08993546aba1d',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('bfda9cea877a80f61bd28c86f49cf274','acme_products','gid://shopify/Product/1004#variant-2004','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'c46fae839fb9bf52ed32a11cf5522c90',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('4c6468b19e60bf23656b558633c201af','acme_products','gid://shopify/Product/1006#variant-2006','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'d92ee24f9c3044d08d9fc9f0cab8baee',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('cbeca0aa1b07846d44de59b27b8e28f8','acme_products','gid://shopify/Product/1006#variant-7146089668723','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'06d14e0b939098375c7863b64e7b02a1',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('023e04ed7b5aed30da6945dc6ba47ef9','acme_products','gid://shopify/Product/1006#variant-7764123657472','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'8d846d87a0d45c53ce6ae3f0209e1168',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('0542c6d211551b1c1b493a6445178865','acme_products','gid://shopify/Product/1002#variant-2002','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'e36f651fd310ac40218abd98a5d46907',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('e8b8937675a5ca9cbf64b67d0eb7b0fc','acme_products','gid://shopify/Product/1002#variant-7201817758676','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'e52b8c0c26f20c3434f8812999e84cea',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('296276e87b43b93994b201fad3e8b50a','acme_products','gid://shopify/Product/1005#variant-2005','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'171b956dce13337244a5c01810d7f51d',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('a72bdbd4d3786fa3ecbef6ab2acfa6ea','acme_products','gid://shopify/Product/1005#variant-7910021691203','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'270c7eaa4788004f60f9a9c9820b74a2',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('c3d66365335f606912d6f6c76f16a178','acme_products','gid://shopify/Product/1001#variant-2001','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'4d01b3e5edaf24a0d7eaf9fdd82cfe08',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('d966b07d31159fc6c70aa3dfb296430e','acme_products','gid://shopify/Product/1003#variant-2003','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'7358efc4b83cd8785bca22ed637f3936',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('52b47d917da65abbaf9b97bfab54f4b1','acme_products','gid://shopify/Product/1003#variant-7437885736185','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'c598466e213ea3997c59cfbd556c1ffe',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('2156d199f0bcb5fe0ebc34c5c5f51fec','acme_products','gid://shopify/Product/1003#variant-7055919724945','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'435c3e6cf6f0f16353ba14054d1462f7',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('63a06ee52883ddcfeb0e845f82343ad6','acme_products','gid://shopify/Product/7382157646232#variant-7000191634992','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'8e1be467cbf8d77edd44c29b8c528619',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('52a60ccbf47cfd08e27f743a5367bd37','acme_products','gid://shopify/Product/7618225623741#variant-7236259612501','send product',0,1.78152660653061699867e+09,1.78152661367347288131e+09,1,'e9a33adb1620eb5899d4617b3bbe1968',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('3b8a0452e36fcca49b379a39503e06fe','acme_contacts','gid://shopify/Customer/7708395567519','block',0,1.78152937387755489354e+09,1.78152937397959589957e+09,1,'74c3f3b4321375cdcc4afbfbccf400c4',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('87208f30728a6798305088b354f5f088','acme_orders','gid://shopify/Order/7506769443835','send live',0,1.78153027397959589956e+09,1.78153027397959589956e+09,1,'09f124f05843b8c7f23b96a8f8b01556','2026-06-15T13:01:13Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T13:01:13Z',NULL);
INSERT INTO "tajo_ledger" VALUES('8387d131267eb7530833432c916623d5','acme_orders','gid://shopify/Order/7506769443835#order_paid','send event',0,1.78153027408163690563e+09,1.78153027408163690563e+09,1,'a44b6f9d4265693e725b93169e3cf20f',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('55c7d15408f879ec090505b689b9dbfa','acme_orders','gid://shopify/Order/7506769443835#order_fulfilled-7124803432595','send event',0,1.78153027408163690563e+09,1.78153027418367791183e+09,1,'e044e015bb78c0d8a4b521d5570104cc',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('471e5a1c905cbea727fcf800105a4dec','acme_checkouts','gid://shopify/AbandonedCheckout/7742837421344','send event',0,1.78153207418367791172e+09,1.78153207418367791172e+09,1,'c895b3fdbf492f77f7224f5ffde03fc6',NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('274994bdc60dedfb54018decf96e3f08','acme_checkouts','address e60dfe2c2dad','erase',1,1.78153297479592394826e+09,1.78153297489796495441e+09,0,NULL,NULL,NULL);
INSERT INTO "tajo_ledger" VALUES('93d0b2bcf9c5f79be3b421c1faf95f0a','acme_orders','gid://shopify/Order/7798565511297','send history',0,1.78153297500000596048e+09,1.78153297500000596048e+09,1,'53c52235e955d1be0848a7e4f85a866a','2026-05-26T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-26T12:00:00Z',NULL);
INSERT INTO "tajo_ledger" VALUES('21d04226ca964b5e712972972e3ea3e2','acme_orders','gid://shopify/Order/7416599500057','send history',0,1.78153297500000596048e+09,1.78153297500000596048e+09,1,'7576b46a0d4f52f30a827b5796aec39f','2026-05-27T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-27T12:00:00Z',NULL);
INSERT INTO "tajo_ledger" VALUES('cd260e00d317cc49f58a834786aac618','acme_orders','gid://shopify/Order/7034633488817','send history',0,1.78153297500000596048e+09,1.78153297500000596048e+09,1,'87c77da889cc1370bb8d0cf391265eba','2026-05-28T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-28T12:00:00Z',NULL);
INSERT INTO "tajo_ledger" VALUES('8cc0a5f5c4b84d5a722aca90a64d4366','acme_orders','gid://shopify/Order/7652667477566','send history',0,1.78153297500000596048e+09,1.78153297500000596048e+09,1,'242eac21e2d582000c1335455fede51e','2026-05-29T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-29T12:00:00Z',NULL);
INSERT INTO "tajo_ledger" VALUES('203b7ab52f9ff3c270c0553515847466','acme_orders','gid://shopify/Order/7360871410104','send live',0,1.78153387500000596043e+09,1.78153387500000596043e+09,1,'661b58fddc3ca3be68819df3a798b0b2','2026-06-15T14:16:15Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T14:16:15Z',NULL);
INSERT INTO "tajo_ledger" VALUES('ed7cebb8ddf3c87c95ff5aca157d71f9','acme_orders','gid://shopify/Order/7360871410104#order_paid','send event',0,1.78153387510204696654e+09,NULL,0,'18366a86abca9d10d762c9c1d6dc3119',NULL,1.78153387510204696654e+09);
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
INSERT INTO "tajo_opt_outs" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7326429556279','email');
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
INSERT INTO "tajo_paces" VALUES('d12ad89cc5c6c638a3b19c4bd82fc3f0','allowance',NULL,NULL,NULL);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','contacts',1.78153387520408797257e+09,NULL,1.78153387500000596043e+09);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','allowance',NULL,NULL,NULL);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','products',1.78152661418367695808e+09,NULL,1.78152661316326904302e+09);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','orders',1.78153387520408797257e+09,NULL,1.78153387500000596043e+09);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','events',1.78153387520408797257e+09,NULL,1.78153387510204696654e+09);
CREATE TABLE tajo_read_back (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	content TEXT NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "tajo_read_back" VALUES('acme_products','categories 7111647814898','{"id": "7111647814898", "name": "Kitchen", "url": "https://acme.myshopify.com/collections/kitchen", "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','categories 7347715792407','{"id": "7347715792407", "name": "Gifts", "url": "https://acme.myshopify.com/collections/gifts", "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','categories 7729681803647','{"id": "7729681803647", "name": "Living room", "url": "https://acme.myshopify.com/collections/living-room", "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 1004','{"id": "1004", "name": "Wool blanket", "url": "https://acme.myshopify.com/products/wool-blanket", "imageUrl": "https://cdn.example.com/wool-blanket_1200x1200.jpg", "sku": "SKU-4", "brand": "Acme", "price": 119.0, "stock": 13.0, "categories": ["7111647814898", "7347715792407"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 1006','{"id": "1006", "name": "Pocket notebook", "url": "https://acme.myshopify.com/products/pocket-notebook", "imageUrl": "https://cdn.example.com/pocket-notebook_1200x1200.jpg", "brand": "Acme", "price": 5.0, "alternativePrice": 10.0, "stock": 95.0, "categories": ["7111647814898", "7347715792407"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 1002','{"id": "1002", "name": "Stoneware mug", "url": "https://acme.myshopify.com/products/stoneware-mug", "imageUrl": "https://cdn.example.com/stoneware-mug_1200x1200.jpg", "brand": "Acme", "price": 14.5, "stock": 28.0, "categories": ["7347715792407", "7729681803647"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 1005','{"id": "1005", "name": "Olive wood spoon", "url": "https://acme.myshopify.com/products/olive-wood-spoon", "imageUrl": "https://cdn.example.com/olive-wood-spoon_1200x1200.jpg", "brand": "Acme", "price": 7.25, "categories": ["7111647814898"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 1001','{"id": "1001", "name": "Linen tote", "url": "https://acme.myshopify.com/products/linen-tote", "imageUrl": "https://cdn.example.com/linen-tote_1200x1200.jpg", "sku": "SKU-1", "brand": "Acme", "price": 25.0, "alternativePrice": 30.0, "categories": ["7729681803647"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 1003','{"id": "1003", "name": "Beeswax candle", "url": "https://acme.myshopify.com/products/beeswax-candle", "imageUrl": "https://cdn.example.com/beeswax-candle_1200x1200.jpg", "brand": "Acme", "price": 9.9, "stock": 71.0, "categories": ["7347715792407"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 7382157646232','{"id": "7382157646232", "name": "Draft teapot", "imageUrl": "https://cdn.example.com/draft-teapot_1200x1200.jpg", "brand": "Acme", "price": 25.0, "categories": [], "isDeleted": true}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 7618225623741','{"id": "7618225623741", "name": "Wholesale crate", "imageUrl": "https://cdn.example.com/wholesale-crate_1200x1200.jpg", "brand": "Acme", "price": 25.0, "categories": [], "isDeleted": true}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 2004','{"id": "2004", "name": "Wool blanket - Small", "url": "https://acme.myshopify.com/products/wool-blanket?variant=2004", "imageUrl": "https://cdn.example.com/wool-blanket_1200x1200.jpg", "sku": "SKU-4", "brand": "Acme", "price": 119.0, "stock": 13.0, "parentId": "1004", "categories": ["7111647814898", "7347715792407"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 2006','{"id": "2006", "name": "Pocket notebook - Small", "url": "https://acme.myshopify.com/products/pocket-notebook?variant=2006", "imageUrl": "https://cdn.example.com/pocket-notebook_1200x1200.jpg", "sku": "SKU-6", "brand": "Acme", "price": 5.0, "alternativePrice": 10.0, "stock": 16.0, "parentId": "1006", "categories": ["7111647814898", "7347715792407"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 7146089668723','{"id": "7146089668723", "name": "Pocket notebook - Medium", "url": "https://acme.myshopify.com/products/pocket-notebook?variant=7146089668723", "imageUrl": "https://cdn.example.com/pocket-notebook_1200x1200.jpg", "sku": "SKU-6M", "brand": "Acme", "price": 5.0, "alternativePrice": 10.0, "stock": 34.0, "parentId": "1006", "categories": ["7111647814898", "7347715792407"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 7764123657472','{"id": "7764123657472", "name": "Pocket notebook - Large", "url": "https://acme.myshopify.com/products/pocket-notebook?variant=7764123657472", "imageUrl": "https://cdn.example.com/pocket-notebook_1200x1200.jpg", "sku": "SKU-6L", "brand": "Acme", "price": 5.0, "alternativePrice": 10.0, "stock": 45.0, "parentId": "1006", "categories": ["7111647814898", "7347715792407"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 2002','{"id": "2002", "name": "Stoneware mug - Small", "url": "https://acme.myshopify.com/products/stoneware-mug?variant=2002", "imageUrl": "https://cdn.example.com/stoneware-mug_1200x1200.jpg", "sku": "SKU-2", "brand": "Acme", "price": 14.5, "stock": 26.0, "parentId": "1002", "categories": ["7347715792407", "7729681803647"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 7201817758676','{"id": "7201817758676", "name": "Stoneware mug - Medium", "url": "https://acme.myshopify.com/products/stoneware-mug?variant=7201817758676", "imageUrl": "https://cdn.example.com/stoneware-mug_1200x1200.jpg", "sku": "SKU-2M", "brand": "Acme", "price": 14.5, "stock": 2.0, "parentId": "1002", "categories": ["7347715792407", "7729681803647"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 2005','{"id": "2005", "name": "Olive wood spoon - Small", "url": "https://acme.myshopify.com/products/olive-wood-spoon?variant=2005", "imageUrl": "https://cdn.example.com/olive-wood-spoon_1200x1200.jpg", "sku": "SKU-5", "brand": "Acme", "price": 7.25, "parentId": "1005", "categories": ["7111647814898"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 7910021691203','{"id": "7910021691203", "name": "Olive wood spoon - Medium", "url": "https://acme.myshopify.com/products/olive-wood-spoon?variant=7910021691203", "imageUrl": "https://cdn.example.com/olive-wood-spoon_1200x1200.jpg", "sku": "SKU-5M", "brand": "Acme", "price": 7.25, "parentId": "1005", "categories": ["7111647814898"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 2001','{"id": "2001", "name": "Linen tote - Small", "url": "https://acme.myshopify.com/products/linen-tote?variant=2001", "imageUrl": "https://cdn.example.com/linen-tote_1200x1200.jpg", "sku": "SKU-1", "brand": "Acme", "price": 25.0, "alternativePrice": 30.0, "parentId": "1001", "categories": ["7729681803647"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 2003','{"id": "2003", "name": "Beeswax candle - Small", "url": "https://acme.myshopify.com/products/beeswax-candle?variant=2003", "imageUrl": "https://cdn.example.com/beeswax-candle_1200x1200.jpg", "sku": "SKU-3", "brand": "Acme", "price": 9.9, "stock": 19.0, "parentId": "1003", "categories": ["7347715792407"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 7437885736185','{"id": "7437885736185", "name": "Beeswax candle - Medium", "url": "https://acme.myshopify.com/products/beeswax-candle?variant=7437885736185", "imageUrl": "https://cdn.example.com/beeswax-candle_1200x1200.jpg", "sku": "SKU-3M", "brand": "Acme", "price": 9.9, "stock": 30.0, "parentId": "1003", "categories": ["7347715792407"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 7055919724945','{"id": "7055919724945", "name": "Beeswax candle - Large", "url": "https://acme.myshopify.com/products/beeswax-candle?variant=7055919724945", "imageUrl": "https://cdn.example.com/beeswax-candle_1200x1200.jpg", "sku": "SKU-3L", "brand": "Acme", "price": 9.9, "stock": 22.0, "parentId": "1003", "categories": ["7347715792407"], "isDeleted": false}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 7000191634992','{"id": "7000191634992", "name": "Draft teapot", "imageUrl": "https://cdn.example.com/draft-teapot_1200x1200.jpg", "brand": "Acme", "price": 25.0, "parentId": "7382157646232", "categories": [], "isDeleted": true}');
INSERT INTO "tajo_read_back" VALUES('acme_products','products 7236259612501','{"id": "7236259612501", "name": "Wholesale crate", "imageUrl": "https://cdn.example.com/wholesale-crate_1200x1200.jpg", "brand": "Acme", "price": 25.0, "parentId": "7618225623741", "categories": [], "isDeleted": true}');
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
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7090361578770',1781524800.0,1781525701.0,'delivered','created',NULL,0,'df8dec6cb9250241ea90774f00e1c98a','df8dec6cb9250241ea90774f00e1c98a',1.78152570295918893819e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7180531522548',1781524800.0,1781525701.0,'delivered','created',NULL,0,'1c8e76c0d86ac13b41b675369a1db9e4','1c8e76c0d86ac13b41b675369a1db9e4',1.78152570295918893819e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7326429556279',1781524800.0,1781532974.0,'filtered','subscribed_but_blocked',NULL,0,'e7fbc438ffe3039b50d2113df7c788bf','',1.78152570295918893819e+09,NULL,NULL,NULL,NULL,'filtered: subscribed_but_blocked',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7472327590010',1781524800.0,1781525701.0,'delivered','created',NULL,0,'ba6ea0d84dbb64b039105b4158536fce','ba6ea0d84dbb64b039105b4158536fce',1.78152570295918893819e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7562497533788',1781524800.0,1781525701.0,'delivered','created',NULL,0,'9e179757f4e22cb3734228ad14978649','9e179757f4e22cb3734228ad14978649',1.78152570295918893819e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7708395567519',1781528473.0,1781529373.0,'delivered','blocked',NULL,1,'74c3f3b4321375cdcc4afbfbccf400c4','74c3f3b4321375cdcc4afbfbccf400c4',1.78152937397959589957e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7854293601250',1781524800.0,1781525701.0,'delivered','created',NULL,0,'d1518454e7412d16f3a802cc4872832f','d1518454e7412d16f3a802cc4872832f',1.78152570295918893819e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7944463545028',1781524800.0,1781525701.0,'filtered','erased',NULL,0,'','',1.78152570295918893819e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Collection/7111647814898',1778932800.0,1781526602.0,'delivered',NULL,NULL,0,'42d9ce5baf73fff8c32ec5606868909a','42d9ce5baf73fff8c32ec5606868909a',1.78152660295918893818e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,'url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Collection/7347715792407',1778932800.0,1781526602.0,'delivered',NULL,NULL,0,'13ac535abbdcbea833e41958ded96a68','13ac535abbdcbea833e41958ded96a68',1.78152660295918893818e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,'url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Collection/7729681803647',1778932800.0,1781526602.0,'delivered',NULL,NULL,0,'57cdfb48b1434617077154478eb4ab23','57cdfb48b1434617077154478eb4ab23',1.78152660295918893818e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,'url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1004',1779662309.0,1781526602.0,'delivered',NULL,NULL,0,'f5e041335712b0d87bd581246f3065d0','f5e041335712b0d87bd581246f3065d0',1.78152660653061699867e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,'brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1006',1779735585.0,1781526602.0,'delivered',NULL,NULL,0,'00eb2e782f7b7bd187842fcd477e7974','00eb2e782f7b7bd187842fcd477e7974',1.78152660653061699867e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,'alternativePrice brand imageUrl url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1002',1779980931.0,1781526602.0,'delivered',NULL,NULL,0,'1273322f0abe8f247a7e90ffeda1d587','1273322f0abe8f247a7e90ffeda1d587',1.78152660653061699867e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,'brand imageUrl url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1005',1780533386.0,1781526602.0,'delivered',NULL,NULL,0,'be9f1d17adbbba0a6709afbcca7f81e2','be9f1d17adbbba0a6709afbcca7f81e2',1.78152660653061699867e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,'brand imageUrl url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1001',1780894689.0,1781526602.0,'delivered',NULL,NULL,0,'70006dacf8ba401838e741c251d6101d','70006dacf8ba401838e741c251d6101d',1.78152660653061699867e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,'alternativePrice brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1003',1781240774.0,1781526602.0,'delivered',NULL,NULL,0,'5e55423c25db6e2d6b4bb2ba448dff44','5e55423c25db6e2d6b4bb2ba448dff44',1.78152660653061699867e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,'brand imageUrl url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/7382157646232',1781524800.0,1781526602.0,'delivered','not_on_sale',NULL,0,'c479a776f12dcf80f4c41a3a3d236d87','c479a776f12dcf80f4c41a3a3d236d87',1.78152660653061699867e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,'brand imageUrl');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/7618225623741',1781524800.0,1781526602.0,'delivered','not_on_sale',NULL,0,'a52e569b2779cf3834c08993546aba1d','a52e569b2779cf3834c08993546aba1d',1.78152660653061699867e+09,NULL,NULL,NULL,NULL,'delivered',NULL,NULL,'brand imageUrl');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1004#variant-2004',1779662309.0,1781526602.0,'delivered',NULL,NULL,0,'c46fae839fb9bf52ed32a11cf5522c90','c46fae839fb9bf52ed32a11cf5522c90',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/1004',NULL,'brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1006#variant-2006',1779735585.0,1781526602.0,'delivered',NULL,NULL,0,'d92ee24f9c3044d08d9fc9f0cab8baee','d92ee24f9c3044d08d9fc9f0cab8baee',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/1006',NULL,'alternativePrice brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1006#variant-7146089668723',1779735585.0,1781526602.0,'delivered',NULL,NULL,0,'06d14e0b939098375c7863b64e7b02a1','06d14e0b939098375c7863b64e7b02a1',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/1006',NULL,'alternativePrice brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1006#variant-7764123657472',1779735585.0,1781526602.0,'delivered',NULL,NULL,0,'8d846d87a0d45c53ce6ae3f0209e1168','8d846d87a0d45c53ce6ae3f0209e1168',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/1006',NULL,'alternativePrice brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1002#variant-2002',1779980931.0,1781526602.0,'delivered',NULL,NULL,0,'e36f651fd310ac40218abd98a5d46907','e36f651fd310ac40218abd98a5d46907',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/1002',NULL,'brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1002#variant-7201817758676',1779980931.0,1781526602.0,'delivered',NULL,NULL,0,'e52b8c0c26f20c3434f8812999e84cea','e52b8c0c26f20c3434f8812999e84cea',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/1002',NULL,'brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1005#variant-2005',1780533386.0,1781526602.0,'delivered',NULL,NULL,0,'171b956dce13337244a5c01810d7f51d','171b956dce13337244a5c01810d7f51d',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/1005',NULL,'brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1005#variant-7910021691203',1780533386.0,1781526602.0,'delivered',NULL,NULL,0,'270c7eaa4788004f60f9a9c9820b74a2','270c7eaa4788004f60f9a9c9820b74a2',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/1005',NULL,'brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1001#variant-2001',1780894689.0,1781526602.0,'delivered',NULL,NULL,0,'4d01b3e5edaf24a0d7eaf9fdd82cfe08','4d01b3e5edaf24a0d7eaf9fdd82cfe08',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/1001',NULL,'alternativePrice brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1003#variant-2003',1781240774.0,1781526602.0,'delivered',NULL,NULL,0,'7358efc4b83cd8785bca22ed637f3936','7358efc4b83cd8785bca22ed637f3936',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/1003',NULL,'brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1003#variant-7437885736185',1781240774.0,1781526602.0,'delivered',NULL,NULL,0,'c598466e213ea3997c59cfbd556c1ffe','c598466e213ea3997c59cfbd556c1ffe',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/1003',NULL,'brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/1003#variant-7055919724945',1781240774.0,1781526602.0,'delivered',NULL,NULL,0,'435c3e6cf6f0f16353ba14054d1462f7','435c3e6cf6f0f16353ba14054d1462f7',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/1003',NULL,'brand imageUrl sku url');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/7382157646232#variant-7000191634992',1781524800.0,1781526602.0,'delivered','not_on_sale',NULL,0,'8e1be467cbf8d77edd44c29b8c528619','8e1be467cbf8d77edd44c29b8c528619',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/7382157646232',NULL,'brand imageUrl');
INSERT INTO "tajo_records" VALUES('acme_products','fcd724b1fe10','gid://shopify/Product/7618225623741#variant-7236259612501',1781524800.0,1781526602.0,'delivered','not_on_sale',NULL,0,'e9a33adb1620eb5899d4617b3bbe1968','e9a33adb1620eb5899d4617b3bbe1968',1.78152661367347288131e+09,NULL,NULL,NULL,NULL,'delivered','gid://shopify/Product/7618225623741',NULL,'brand imageUrl');
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7506769443835#order_delivered-7124803432595',1781528473.0,1781533875.0,'filtered','not_delivered',NULL,0,'44e3c5179e1960bc17a6aca1229c6aaf',NULL,NULL,NULL,NULL,NULL,NULL,'filtered: not_delivered','gid://shopify/Order/7506769443835',1.78153747500000596043e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7506769443835',1781528473.0,1781533875.0,'unchanged','live',NULL,0,'09f124f05843b8c7f23b96a8f8b01556','09f124f05843b8c7f23b96a8f8b01556',1.78153027397959589956e+09,NULL,'2026-06-15T13:01:13Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T13:01:13Z','3c7c1fff6f6508fbdfede24109b85ccc',NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7506769443835#order_paid',1781528473.0,1781533875.0,'unchanged',NULL,NULL,0,'a44b6f9d4265693e725b93169e3cf20f','a44b6f9d4265693e725b93169e3cf20f',1.78153027408163690563e+09,NULL,NULL,'order_paid-7506769443835',NULL,'delivered','gid://shopify/Order/7506769443835',NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7506769443835#order_fulfilled-7124803432595',1781528473.0,1781533875.0,'unchanged',NULL,NULL,0,'e044e015bb78c0d8a4b521d5570104cc','e044e015bb78c0d8a4b521d5570104cc',1.78153027418367791183e+09,NULL,NULL,'order_fulfilled-7124803432595',NULL,'delivered','gid://shopify/Order/7506769443835',NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_checkouts','fcd724b1fe10','gid://shopify/AbandonedCheckout/7742837421344',1781528473.0,1781534775.0,'unchanged',NULL,NULL,0,'c895b3fdbf492f77f7224f5ffde03fc6','c895b3fdbf492f77f7224f5ffde03fc6',1.78153207418367791172e+09,NULL,NULL,'checkout_abandoned-7742837421344',NULL,'delivered',NULL,1.78153477510204696658e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7798565511297',1779796800.0,1781532974.0,'delivered','accepted',NULL,0,'53c52235e955d1be0848a7e4f85a866a','53c52235e955d1be0848a7e4f85a866a',1.78153297500000596048e+09,'2026-05-26T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12','2026-05-26T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-26T12:00:00Z','23e61d30d019515f936aa8d9b62cc266',NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7416599500057',1779883200.0,1781532974.0,'delivered','accepted',NULL,0,'7576b46a0d4f52f30a827b5796aec39f','7576b46a0d4f52f30a827b5796aec39f',1.78153297500000596048e+09,'2026-05-27T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12','2026-05-27T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-27T12:00:00Z','7410c09a2195e4b8c80ecc767883873e',NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7034633488817',1779969600.0,1781532974.0,'delivered','accepted',NULL,0,'87c77da889cc1370bb8d0cf391265eba','87c77da889cc1370bb8d0cf391265eba',1.78153297500000596048e+09,'2026-05-28T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12','2026-05-28T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-28T12:00:00Z','d425338c5d4a8d749d387faead9bcffa',NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7652667477566',1780056000.0,1781532974.0,'delivered','accepted',NULL,0,'242eac21e2d582000c1335455fede51e','242eac21e2d582000c1335455fede51e',1.78153297500000596048e+09,'2026-05-29T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12','2026-05-29T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-29T12:00:00Z','825d1921fab7622485d1499d94ed140c',NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7360871410104',1781532975.0,1781533875.0,'delivered','live',NULL,0,'661b58fddc3ca3be68819df3a798b0b2','661b58fddc3ca3be68819df3a798b0b2',1.78153387500000596043e+09,NULL,'2026-06-15T14:16:15Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T14:16:15Z','427fcd0ec0ec52f5fc86c29e12ad8844',NULL,'delivered',NULL,NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7360871410104#order_paid',1781532975.0,1781533875.0,'pending',NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'gid://shopify/Order/7360871410104',NULL,NULL);
INSERT INTO "tajo_records" VALUES('acme_checkouts','fcd724b1fe10','gid://shopify/AbandonedCheckout/7978905398853',1781533875.0,1781534775.0,'filtered','still_active',NULL,0,'2ef60eeec74eecd2730e75b286a0fe95',NULL,NULL,NULL,NULL,NULL,NULL,'filtered: still_active',NULL,NULL,NULL);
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
INSERT INTO "tajo_runs" VALUES(1,'run-1','acme_contacts','scheduled','succeeded',1.78152570122449207309e+09,1.78152570295918893819e+09,NULL,NULL,8,0,'{"read":8,"changed":8,"polled":0,"unannounced":0,"recent_changes":8,"worked":8,"outcomes":{"delivered":8},"reasons":{"delivered: created":8},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":10,"brevo_writes":8},"writes":8,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":8,"witness_seen":8,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:15:01Z","days_read":["2026-01-01","2026-06-15"],"days_delivered":["2026-01-01","2026-06-15"]}','{"batches":1,"records":8,"is_whole":true,"is_test_batch":false,"days":["2026-01-01","2026-06-15"],"estimated_writes":8,"estimated_seconds":0.02666666666666667}');
INSERT INTO "tajo_runs" VALUES(2,'run-2','acme_products','scheduled','succeeded',1.78152660295918893818e+09,1.78152661367347288131e+09,NULL,NULL,4,0,'{"read":25,"changed":8,"polled":0,"unannounced":0,"recent_changes":4,"worked":25,"outcomes":{"delivered":25},"reasons":{"delivered: not_on_sale":4},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":1,"brevo_writes":23},"writes":25,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":8,"witness_seen":8,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:30:02Z","days_read":["2026-01-01","2026-06-15"],"days_delivered":["2026-01-01","2026-06-15"]}','{"batches":1,"records":8,"is_whole":true,"is_test_batch":false,"days":["2026-01-01","2026-06-15"],"estimated_writes":8,"estimated_seconds":11.0}');
INSERT INTO "tajo_runs" VALUES(3,'run-3','acme_orders','scheduled','succeeded',1.78152751367347288134e+09,1.78152751367347288134e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:45:13Z","days_read":null,"days_delivered":null}','{"batches":1,"records":0,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO "tajo_runs" VALUES(4,'run-4','acme_checkouts','scheduled','succeeded',1.78152841367347288133e+09,1.78152841367347288133e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":1},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T13:00:13Z","days_read":null,"days_delivered":null}','{"batches":1,"records":0,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO "tajo_runs" VALUES(5,'run-5','acme_contacts','scheduled','succeeded',1.78152937367347288127e+09,1.78152937397959589957e+09,NULL,NULL,1,0,'{"read":1,"changed":1,"polled":1,"unannounced":0,"recent_changes":1,"worked":1,"outcomes":{"delivered":1},"reasons":{"delivered: blocked":1},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":3,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:15:01Z","cursor_after":"2026-06-15T13:16:13Z","days_read":["2026-06-15","2026-06-15"],"days_delivered":["2026-06-15","2026-06-15"]}','{"batches":1,"records":1,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":1,"estimated_seconds":0.1}');
INSERT INTO "tajo_runs" VALUES(6,'run-6','acme_orders','scheduled','succeeded',1.78153027397959589956e+09,1.78153027418367791183e+09,NULL,NULL,4,0,'{"read":4,"changed":1,"polled":1,"unannounced":0,"recent_changes":4,"worked":3,"outcomes":{"filtered":1,"delivered":3},"reasons":{"filtered: not_delivered":1,"delivered: live":1},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":5,"brevo_writes":3},"writes":3,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:45:13Z","cursor_after":"2026-06-15T13:31:13Z","days_read":null,"days_delivered":null}','{"batches":1,"records":1,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":1,"estimated_seconds":0.2}');
INSERT INTO "tajo_runs" VALUES(7,'run-7','acme_products','scheduled','succeeded',1.78153117418367791177e+09,1.78153117418367791177e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:30:02Z","cursor_after":"2026-06-15T13:46:14Z","days_read":["2026-06-15","2026-06-15"],"days_delivered":["2026-06-15","2026-06-15"]}','{"batches":1,"records":0,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO "tajo_runs" VALUES(8,'run-8','acme_checkouts','scheduled','succeeded',1.78153207418367791172e+09,1.78153207418367791172e+09,NULL,NULL,1,0,'{"read":1,"changed":1,"polled":1,"unannounced":0,"recent_changes":1,"worked":1,"outcomes":{"delivered":1},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":4,"brevo_reads":3,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T13:00:13Z","cursor_after":"2026-06-15T14:01:14Z","days_read":null,"days_delivered":null}','{"batches":1,"records":1,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":1,"estimated_seconds":0.5}');
INSERT INTO "tajo_runs" VALUES(9,'run-9','acme_checkouts','scheduled','succeeded',1.78153297418367791171e+09,1.78153297418367791171e+09,NULL,NULL,0,0,'{"read":1,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{"unchanged":1},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T14:01:14Z","cursor_after":"2026-06-15T14:16:14Z","days_read":null,"days_delivered":null}','{"batches":1,"records":1,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO "tajo_runs" VALUES(10,'run-10','acme_contacts','upkeep','succeeded',1.78153297418367791171e+09,1781532974.38776,NULL,NULL,0,0,'{"read":1,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":1,"outcomes":{"filtered":1},"reasons":{"filtered: subscribed_but_blocked":1},"withdrawals":0,"opt_outs_waiting":0,"opt_out_error":null,"calls":{"shopify_reads":6,"brevo_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}',NULL);
INSERT INTO "tajo_runs" VALUES(11,'run-10:opt-outs-51c41699','acme_contacts:opt-outs','opt_outs','succeeded',1.78153297428571891786e+09,1.78153297428571891786e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}',NULL);
INSERT INTO "tajo_runs" VALUES(12,'erase-25a49a22-7bb9-49c4-bf86-77c21e309763','acme_checkouts','upkeep','succeeded',1.78153297448980093e+09,1.78153297489796495441e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":1,"brevo_reads":3,"brevo_writes":1},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}',NULL);
INSERT INTO "tajo_runs" VALUES(13,'erase-25a49a22-7bb9-49c4-bf86-77c21e309763','acme_contacts','upkeep','succeeded',1.78153297448980093e+09,1.78153297489796495441e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}',NULL);
INSERT INTO "tajo_runs" VALUES(14,'erase-25a49a22-7bb9-49c4-bf86-77c21e309763','acme_orders','upkeep','succeeded',1.78153297448980093e+09,1.78153297489796495441e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}',NULL);
INSERT INTO "tajo_runs" VALUES(15,'run-11','acme_orders','manual','refused',1.78153297489796495441e+09,1.78153297500000596048e+09,'budget_spent','The run used up its budget of requests or writes before it was done. Start it again to go on from there, or raise `budget` in tajo.yaml.',0,0,'{"read":4,"changed":4,"polled":0,"unannounced":0,"recent_changes":0,"worked":4,"outcomes":{"delivered":4},"reasons":{"delivered: accepted":4},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":6,"brevo_reads":3,"brevo_writes":1},"writes":4,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":7,"witness_seen":4,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":"2026-05-29T12:00:00Z","days_read":["2026-01-01","2026-05-28"],"days_delivered":["2026-01-01","2026-05-28"]}','{"batches":2,"records":4,"is_whole":false,"is_test_batch":false,"days":["2026-01-01","2026-06-15"],"estimated_writes":4,"estimated_seconds":0.144}');
INSERT INTO "tajo_runs" VALUES(16,'run-12','acme_products','upkeep','succeeded',1.78153297500000596048e+09,1.78153297500000596048e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":4,"brevo_reads":2},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}',NULL);
INSERT INTO "tajo_runs" VALUES(17,'run-13','acme_orders','scheduled','failed',1.78153387500000596043e+09,1.78153387510204696654e+09,'brevo_unreachable','Brevo did not answer (ReadTimeout). That was attempt 1 of 1. Check the network, and `base_url` in tajo.yaml.',1,0,'{"read":6,"changed":1,"polled":1,"unannounced":0,"recent_changes":1,"worked":1,"outcomes":{"unchanged":3,"filtered":1,"delivered":1,"pending":1},"reasons":{"filtered: not_delivered":1,"delivered: live":1},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":4,"brevo_reads":5,"brevo_writes":2},"writes":2,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":false,"cursor_before":"2026-06-15T13:31:13Z","cursor_after":"2026-06-15T13:31:13Z","days_read":null,"days_delivered":null}','{"batches":1,"records":1,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":1,"estimated_seconds":0.2}');
INSERT INTO "tajo_runs" VALUES(18,'run-14','acme_checkouts','scheduled','succeeded',1.78153477510204696658e+09,1.78153477510204696658e+09,NULL,NULL,1,0,'{"read":2,"changed":1,"polled":1,"unannounced":0,"recent_changes":1,"worked":0,"outcomes":{"unchanged":1,"filtered":1},"reasons":{"filtered: still_active":1},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":2,"witness_seen":2,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T14:16:14Z","cursor_after":"2026-06-15T14:46:15Z","days_read":null,"days_delivered":null}','{"batches":1,"records":2,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":1,"estimated_seconds":0.5}');
CREATE TABLE tajo_staging (
	sync TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	staged_at DOUBLE NOT NULL, 
	size INTEGER NOT NULL, 
	batch TEXT NOT NULL, 
	PRIMARY KEY (sync, run_id, number)
);
INSERT INTO "tajo_staging" VALUES('acme_orders','run-13',0,1.78153387500000596043e+09,1,'{"read_at": "2026-06-15T14:31:15Z", "cursor_after": {"began_at": "2026-06-15T12:45:13Z", "position": "2026-06-15T14:31:15Z", "days": null, "scan": null}, "nodes": [{"id": "gid://shopify/Order/7360871410104", "name": "#1008", "createdAt": "2026-06-15T14:16:15Z", "processedAt": "2026-06-15T14:16:15Z", "updatedAt": "2026-06-15T14:16:15Z", "cancelledAt": null, "test": false, "email": "ada@example.com", "currencyCode": "EUR", "displayFinancialStatus": "PAID", "discountCodes": [], "paymentGatewayNames": ["shopify_payments"], "totalPriceSet": {"shopMoney": {"amount": "25.0"}}, "currentTotalPriceSet": {"shopMoney": {"amount": "25.0"}}, "totalReceivedSet": {"shopMoney": {"amount": "25.0"}}, "totalRefundedSet": {"shopMoney": {"amount": "0.0"}}, "billingAddress": null, "customer": {"id": "gid://shopify/Customer/7854293601250", "createdAt": "2026-06-15T12:00:00Z", "defaultEmailAddress": {"emailAddress": "ada@example.com", "validFormat": true, "marketingState": "SUBSCRIBED", "marketingOptInLevel": "SINGLE_OPT_IN", "marketingUpdatedAt": null}}, "cancelReason": null, "total": {"presentmentMoney": {"amount": "25.0", "currencyCode": "EUR"}}, "transactions": [{"kind": "SALE", "status": "SUCCESS", "processedAt": "2026-06-15T14:16:15Z"}], "fulfillments": [], "refunds": [], "lineItems": {"nodes": [{"id": "gid://shopify/LineItem/7360871410104000", "currentQuantity": 1, "quantity": 1, "discountedUnitPriceAfterAllDiscountsSet": {"shopMoney": {"amount": "25.0"}}, "product": {"id": "gid://shopify/Product/1001", "handle": "linen-tote", "onlineStoreUrl": "https://acme.myshopify.com/products/linen-tote"}, "variant": {"id": "gid://shopify/ProductVariant/2001"}, "sku": "TOTE-1", "title": "Linen tote", "variantTitle": null, "image": {"url": "https://cdn.example.com/linen-tote_1200x1200.jpg"}, "price": {"presentmentMoney": {"amount": "25.0", "currencyCode": "EUR"}}}], "pageInfo": {"hasNextPage": false, "endCursor": "eyJsYXN0X2lkIjowLCJsYXN0X3ZhbHVlIjowfQ=="}}}]}');
CREATE TABLE tajo_swept (
	scope TEXT NOT NULL, 
	record_id TEXT NOT NULL, 
	difference TEXT, 
	is_repaired BOOLEAN NOT NULL, 
	PRIMARY KEY (scope, record_id)
);
INSERT INTO "tajo_swept" VALUES('acme_products','gid://shopify/Collection/7111647814898',NULL,0);
INSERT INTO "tajo_swept" VALUES('acme_products','gid://shopify/Collection/7347715792407',NULL,0);
INSERT INTO "tajo_swept" VALUES('acme_products','gid://shopify/Collection/7729681803647',NULL,0);
INSERT INTO "tajo_swept" VALUES('acme_products','gid://shopify/Product/1001',NULL,0);
INSERT INTO "tajo_swept" VALUES('acme_products','gid://shopify/Product/1001#variant-2001',NULL,0);
INSERT INTO "tajo_swept" VALUES('acme_products','gid://shopify/Product/1002',NULL,0);
INSERT INTO "tajo_swept" VALUES('acme_products','gid://shopify/Product/1002#variant-2002',NULL,0);
INSERT INTO "tajo_swept" VALUES('acme_products','gid://shopify/Product/1002#variant-7201817758676',NULL,0);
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
INSERT INTO "tajo_syncs" VALUES('acme_contacts','3b665425ba2b0c41','{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}','3b665425ba2b0c41','{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}','gid://shopify/Shop/1','dd6eda34d13e0eb2',1.78152480061224603646e+09,0,NULL,NULL,NULL,'{"rule": {"kind": "contacts", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}','{"rule": {"kind": "contacts", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}',NULL,NULL);
INSERT INTO "tajo_syncs" VALUES('acme_orders','08c89eed277731a1','{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "events": ["paid", "fulfilled", "delivered", "refunded", "cancelled"], "shop": "acme.myshopify.com"}','08c89eed277731a1','{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "events": ["paid", "fulfilled", "delivered", "refunded", "cancelled"], "shop": "acme.myshopify.com"}','gid://shopify/Shop/1','dd6eda34d13e0eb2',1.7815248009183690548e+09,0,NULL,NULL,NULL,'{"rule": {"kind": "orders", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}','{"rule": {"kind": "orders", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}',NULL,NULL);
INSERT INTO "tajo_syncs" VALUES('acme_products','fbbede968b0eec32','{"kind": "products", "shop": "acme.myshopify.com"}','fbbede968b0eec32','{"kind": "products", "shop": "acme.myshopify.com"}','gid://shopify/Shop/1','dd6eda34d13e0eb2',1781524801.02041,0,NULL,NULL,NULL,'{"rule": {"kind": "products", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": 6, "writes": null}, "read": {"page_size": 2, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}','{"rule": {"kind": "products", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": 6, "writes": null}, "read": {"page_size": 2, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}',NULL,NULL);
INSERT INTO "tajo_syncs" VALUES('acme_checkouts','b79c51e88a7b7050','{"kind": "checkouts", "require_double_opt_in": false, "abandoned_after_minutes": 60, "shop": "acme.myshopify.com"}','b79c51e88a7b7050','{"kind": "checkouts", "require_double_opt_in": false, "abandoned_after_minutes": 60, "shop": "acme.myshopify.com"}','gid://shopify/Shop/1','dd6eda34d13e0eb2',1.78152480112245106694e+09,0,NULL,NULL,NULL,'{"rule": {"kind": "checkouts", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}','{"rule": {"kind": "checkouts", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}',NULL,NULL);
CREATE TABLE tajo_tombstones (
	hash TEXT NOT NULL, 
	erased_at DOUBLE NOT NULL, erasure TEXT, is_undone BOOLEAN DEFAULT 0 NOT NULL, was_email_blocked BOOLEAN DEFAULT 0 NOT NULL, was_sms_blocked BOOLEAN DEFAULT 0 NOT NULL, is_final BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (hash)
);
INSERT INTO "tajo_tombstones" VALUES('fc12ba9119f1c43fa03ff2ced1efacfb',1.78153297448980093e+09,'0e5c088800f944c691726428a93aee89',0,0,1,0);
INSERT INTO "tajo_tombstones" VALUES('e60dfe2c2dad95308ef983f804a31bee',1.78153297448980093e+09,'0e5c088800f944c691726428a93aee89',0,0,1,0);
CREATE TABLE tajo_totals (
	sync TEXT NOT NULL, 
	pair TEXT NOT NULL, 
	day DATE NOT NULL, 
	label TEXT NOT NULL, 
	records BIGINT NOT NULL, 
	is_shown BOOLEAN NOT NULL, 
	PRIMARY KEY (sync, pair, day, label)
);
INSERT INTO "tajo_totals" VALUES('acme_contacts','fcd724b1fe10','2026-06-15','delivered',9,0);
INSERT INTO "tajo_totals" VALUES('acme_products','fcd724b1fe10','2026-05-16','delivered',3,0);
INSERT INTO "tajo_totals" VALUES('acme_products','fcd724b1fe10','2026-05-24','delivered',2,0);
INSERT INTO "tajo_totals" VALUES('acme_products','fcd724b1fe10','2026-05-25','delivered',4,0);
INSERT INTO "tajo_totals" VALUES('acme_products','fcd724b1fe10','2026-05-28','delivered',3,0);
INSERT INTO "tajo_totals" VALUES('acme_products','fcd724b1fe10','2026-06-04','delivered',3,0);
INSERT INTO "tajo_totals" VALUES('acme_products','fcd724b1fe10','2026-06-08','delivered',2,0);
INSERT INTO "tajo_totals" VALUES('acme_products','fcd724b1fe10','2026-06-12','delivered',4,0);
INSERT INTO "tajo_totals" VALUES('acme_products','fcd724b1fe10','2026-06-15','delivered',4,0);
INSERT INTO "tajo_totals" VALUES('acme_orders','fcd724b1fe10','2026-06-15','filtered: not_delivered',1,0);
INSERT INTO "tajo_totals" VALUES('acme_orders','fcd724b1fe10','2026-06-15','delivered',4,0);
INSERT INTO "tajo_totals" VALUES('acme_checkouts','fcd724b1fe10','2026-06-15','delivered',1,0);
INSERT INTO "tajo_totals" VALUES('acme_contacts','fcd724b1fe10','2026-06-15','filtered: subscribed_but_blocked',1,0);
INSERT INTO "tajo_totals" VALUES('acme_orders','fcd724b1fe10','2026-05-26','delivered',1,0);
INSERT INTO "tajo_totals" VALUES('acme_orders','fcd724b1fe10','2026-05-27','delivered',1,0);
INSERT INTO "tajo_totals" VALUES('acme_orders','fcd724b1fe10','2026-05-28','delivered',1,0);
INSERT INTO "tajo_totals" VALUES('acme_orders','fcd724b1fe10','2026-05-29','delivered',1,0);
INSERT INTO "tajo_totals" VALUES('acme_checkouts','fcd724b1fe10','2026-06-15','filtered: still_active',1,0);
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
INSERT INTO "sqlite_sequence" VALUES('tajo_runs',18);
COMMIT;
