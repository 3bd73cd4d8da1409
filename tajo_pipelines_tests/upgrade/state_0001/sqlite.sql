BEGIN TRANSACTION;
CREATE TABLE tajo_alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT tajo_alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "tajo_alembic_version" VALUES('0001');
CREATE TABLE tajo_allowance (
	id INTEGER NOT NULL, 
	account_id TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "tajo_allowance" VALUES(1,'ded4109a82aad1f2dc52d27ed4521b0a',1781524800.0);
INSERT INTO "tajo_allowance" VALUES(4,'dd6eda34d13e0eb2',1.78152756142857408524e+09);
INSERT INTO "tajo_allowance" VALUES(5,'dd6eda34d13e0eb2',1.78152846142857408523e+09);
INSERT INTO "tajo_allowance" VALUES(6,'dd6eda34d13e0eb2',1.78152846255102491378e+09);
INSERT INTO "tajo_allowance" VALUES(7,'dd6eda34d13e0eb2',1.78152846265306591985e+09);
CREATE TABLE tajo_bookmarks (
	scope TEXT NOT NULL, 
	name TEXT NOT NULL, 
	content TEXT NOT NULL, 
	PRIMARY KEY (scope, name)
);
INSERT INTO "tajo_bookmarks" VALUES('acme_contacts','directory','{"began_at":"2026-06-15T13:01:01.734697Z","offset":4}');
INSERT INTO "tajo_bookmarks" VALUES('acme_contacts','sweep','{"began_at":"2026-06-15T13:01:01.734697Z","touched_at":"2026-06-15T13:01:02.040820Z","finished_at":"2026-06-15T13:01:02.040820Z","is_repairing":true,"phase":4,"place":null,"since":null,"read_back":0,"compared":4,"total":4,"differences":{"subscribed_but_blocked":{"found":1,"repaired":0,"examples":["gid://shopify/Customer/7111647814898"]}},"stopped":null}');
INSERT INTO "tajo_bookmarks" VALUES('acme_contacts','last_sweep','{"began_at":"2026-06-15T13:01:01.734697Z","touched_at":"2026-06-15T13:01:02.040820Z","finished_at":"2026-06-15T13:01:02.040820Z","is_repairing":true,"phase":4,"place":null,"since":null,"read_back":0,"compared":4,"total":4,"differences":{"subscribed_but_blocked":{"found":1,"repaired":0,"examples":["gid://shopify/Customer/7111647814898"]}},"stopped":null}');
CREATE TABLE tajo_conditions (
	sync TEXT NOT NULL, 
	name TEXT NOT NULL, 
	severity TEXT NOT NULL, 
	since DOUBLE NOT NULL, 
	PRIMARY KEY (sync, name)
);
CREATE TABLE tajo_contacts (
	account_id TEXT NOT NULL, 
	address TEXT NOT NULL, 
	contact_id BIGINT, 
	customer_id TEXT, 
	revision INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	PRIMARY KEY (account_id, address)
);
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','0958653f0fb511dd2a8749adbba4e46e',1,'gid://shopify/Customer/7111647814898',3,'{"address":"0958653f0fb511dd2a8749adbba4e46e","contact_id":1,"customer_id":"gid://shopify/Customer/7111647814898","decided_at":"2026-06-15T12:15:00Z","email":{"block":"foreign","is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.020410Z"},"list_ids":[7],"written":{"FIRSTNAME":"1f76159eb45103c74bed4c1ce0fe50c6","LASTNAME":"c30993b4cfbf7b73340daa223805abd4"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','d170908c4acca15f18016ba33e2b571d',2,'gid://shopify/Customer/7347715792407',2,'{"address":"d170908c4acca15f18016ba33e2b571d","contact_id":2,"customer_id":"gid://shopify/Customer/7347715792407","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"is_granted":true},"list_ids":[7],"written":{"FIRSTNAME":"1f76159eb45103c74bed4c1ce0fe50c6","LASTNAME":"c30993b4cfbf7b73340daa223805abd4","SMS":"9dac3922025b04f39deb0ec3439bee15"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','2550e1008e3670cd3190878036a61d48',3,'gid://shopify/Customer/7493613826138',4,'{"address":"2550e1008e3670cd3190878036a61d48","contact_id":3,"customer_id":"gid://shopify/Customer/7493613826138","decided_at":"2026-06-15T13:01:01Z","email":{"block":"ours","blocked_at":"2026-06-15T13:01:01.632656Z"},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.224492Z"},"written":{"FIRSTNAME":"1f76159eb45103c74bed4c1ce0fe50c6","LASTNAME":"c30993b4cfbf7b73340daa223805abd4"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','40c4285b64b13024904b6a237a3d455d',NULL,'gid://shopify/Customer/7291987702454',1,'{"address":"40c4285b64b13024904b6a237a3d455d","customer_id":"gid://shopify/Customer/7291987702454","asked_at":"2026-06-15T13:16:02.857148Z","decided_at":"2026-06-15T13:16:02Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T13:16:02.857148Z"},"list_ids":[7],"written":{"FIRSTNAME":"1f76159eb45103c74bed4c1ce0fe50c6","LASTNAME":"c30993b4cfbf7b73340daa223805abd4"}}');
CREATE TABLE tajo_cursors (
	sync TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	cursor TEXT NOT NULL, 
	PRIMARY KEY (sync, lane)
);
INSERT INTO "tajo_cursors" VALUES('acme_contacts','scheduled','{"began_at":null,"position":"2026-06-15T13:01:01Z","days":null,"scan":null}');
INSERT INTO "tajo_cursors" VALUES('acme_orders','scheduled','{"began_at":"2026-06-15T12:30:01Z","position":"2026-06-15T12:46:01Z","days":null,"scan":null}');
INSERT INTO "tajo_cursors" VALUES('acme_contacts','withdrawals','{"began_at":null,"position":"2026-06-15T13:01:01Z","days":null,"scan":null}');
INSERT INTO "tajo_cursors" VALUES('acme_orders','manual','{"began_at":null,"position":null,"days":["2026-01-01T00:00:00Z","2026-06-16T00:00:00Z"],"scan":{"since":"2026-01-01T00:00:00Z","until":"2026-06-16T00:00:00Z","began_at":"2026-06-15T13:01:02Z","expected":7,"seen":4,"unseen_newest":"gid://shopify/Order/7673953713694","page_cursor":"eyJsYXN0X2lkIjo3ODE5ODUxNzQ3NDI1LCJsYXN0X3ZhbHVlIjoxNzgwMDU2MDAwMDAwfQ==","settled_at":"2026-05-29T12:00:00Z","is_recheck":false}}');
CREATE TABLE tajo_directory (
	scope TEXT NOT NULL, 
	contact_id BIGINT NOT NULL, 
	address TEXT NOT NULL, 
	number TEXT, 
	contact TEXT NOT NULL, 
	PRIMARY KEY (scope, contact_id)
);
INSERT INTO "tajo_directory" VALUES('acme_contacts',1,'0958653f0fb511dd2a8749adbba4e46e',NULL,'{"contact_id":1,"address":"0958653f0fb511dd2a8749adbba4e46e","created_at":"2026-06-15T12:15:01.122000Z","email_blocked":true,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"1f76159eb45103c74bed4c1ce0fe50c6","LASTNAME":"c30993b4cfbf7b73340daa223805abd4","EXT_ID":"ecfd79b37ac2b1831ad92c534a3e2f62"}}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',2,'d170908c4acca15f18016ba33e2b571d','9dac3922025b04f39deb0ec3439bee15','{"contact_id":2,"address":"d170908c4acca15f18016ba33e2b571d","created_at":"2026-06-15T12:15:01.224000Z","email_blocked":false,"sms_blocked":false,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"1f76159eb45103c74bed4c1ce0fe50c6","LASTNAME":"c30993b4cfbf7b73340daa223805abd4","SMS":"9dac3922025b04f39deb0ec3439bee15","EXT_ID":"0fc47bf57d305d1a1f44f597b901235e"}}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',3,'2550e1008e3670cd3190878036a61d48',NULL,'{"contact_id":3,"address":"2550e1008e3670cd3190878036a61d48","created_at":"2026-06-15T12:15:01.326000Z","email_blocked":true,"sms_blocked":true,"list_ids":[],"left_list_ids":[],"values":{"FIRSTNAME":"1f76159eb45103c74bed4c1ce0fe50c6","LASTNAME":"c30993b4cfbf7b73340daa223805abd4","EXT_ID":"6ba13dc01cd7169aa5e716952b9e23b4"}}');
CREATE TABLE tajo_hash_key (
	"key" TEXT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "tajo_hash_key" VALUES('6fd2209b2bf7ec4b9ea5325aa5aee5355ea7722e9107755eeec441ab39c2b101');
CREATE TABLE tajo_identities (
	key_hash TEXT NOT NULL, 
	account_id TEXT NOT NULL, 
	checked_at DOUBLE NOT NULL, 
	PRIMARY KEY (key_hash)
);
INSERT INTO "tajo_identities" VALUES('ded4109a82aad1f2dc52d27ed4521b0a','dd6eda34d13e0eb2',1.78152846142857408523e+09);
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
INSERT INTO "tajo_leases" VALUES('acme_contacts','available',5,NULL,NULL,1.78152936265306591984e+09,NULL,NULL);
INSERT INTO "tajo_leases" VALUES('acme_orders','available',4,NULL,NULL,1.78152846255102491378e+09,NULL,'manual batch 2');
CREATE TABLE tajo_ledger (
	"key" TEXT NOT NULL, 
	sync TEXT NOT NULL, 
	record_id TEXT NOT NULL, 
	action TEXT NOT NULL, 
	is_sensitive BOOLEAN NOT NULL, 
	reserved_at DOUBLE NOT NULL, 
	done_at DOUBLE, 
	PRIMARY KEY ("key")
);
INSERT INTO "tajo_ledger" VALUES('600df3da8a1178e93cc77b933f66e223','acme_contacts','gid://shopify/Customer/7111647814898','create',0,1781525701.02041,1.78152570112245106702e+09);
INSERT INTO "tajo_ledger" VALUES('e071d514e8835c52dd516abef857de2e','acme_contacts','gid://shopify/Customer/7347715792407','create',0,1.78152570112245106702e+09,1.78152570122449207309e+09);
INSERT INTO "tajo_ledger" VALUES('e4a73de6beb4973a1648162ce6d38b5a','acme_contacts','gid://shopify/Customer/7493613826138','create',0,1.78152570122449207309e+09,1.78152570132653307916e+09);
INSERT INTO "tajo_ledger" VALUES('44ee6385cb2609abae0cd3ff03bb267b','acme_contacts','gid://shopify/Customer/7729681803647','create',0,1.78152570132653307916e+09,1.78152570142857408523e+09);
INSERT INTO "tajo_ledger" VALUES('853c9f0fd536f8c39ab380bd61faf4d7','acme_orders','gid://shopify/Order/7673953713694','send live',0,1.78152756142857408524e+09,1.78152756142857408524e+09);
INSERT INTO "tajo_ledger" VALUES('e8ac82fea80837ea79ff0cd314d3477f','acme_contacts','gid://shopify/Customer/7493613826138','block',0,1.78152846163265609746e+09,1.78152846173469710353e+09);
INSERT INTO "tajo_ledger" VALUES('bc4e1cf8b1824d990221b661cf9a17f5','acme_contacts','address f60d985afa8d','erase',1,1.78152846244898390771e+09,1.78152846255102491378e+09);
INSERT INTO "tajo_ledger" VALUES('029e3ae68a384e65705a952e0b1a8b65','acme_orders','gid://shopify/Order/7965749781156','send history',0,1.78152846265306591985e+09,1.78152846265306591985e+09);
INSERT INTO "tajo_ledger" VALUES('4e1216fb8731d2d02c928735df3d310c','acme_orders','gid://shopify/Order/7583783769916','send history',0,1.78152846265306591985e+09,1.78152846265306591985e+09);
INSERT INTO "tajo_ledger" VALUES('6b901f0c0b23cff0ce75b08ae6bf2117','acme_orders','gid://shopify/Order/7201817758676','send history',0,1.78152846265306591985e+09,1.78152846265306591985e+09);
INSERT INTO "tajo_ledger" VALUES('a68f20804e4ace191b8d0a71fdfb1d40','acme_orders','gid://shopify/Order/7819851747425','send history',0,1.78152846265306591985e+09,1.78152846265306591985e+09);
INSERT INTO "tajo_ledger" VALUES('e3fd1bcbbb3e501f8f656e3f7cbfd823','acme_contacts','gid://shopify/Customer/7291987702454','create',0,1.78152936285714793207e+09,NULL);
CREATE TABLE tajo_opt_outs (
	account_id TEXT NOT NULL, 
	customer_id TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	PRIMARY KEY (account_id, customer_id, channel)
);
INSERT INTO "tajo_opt_outs" VALUES('dd6eda34d13e0eb2','gid://shopify/Customer/7111647814898','email');
CREATE TABLE tajo_outbox (
	id INTEGER NOT NULL, 
	level TEXT NOT NULL, 
	title TEXT NOT NULL, 
	body TEXT NOT NULL, 
	sent_to JSON NOT NULL, 
	claimed_until DOUBLE, 
	PRIMARY KEY (id)
);
CREATE TABLE tajo_paces (
	account_id TEXT NOT NULL, 
	bucket TEXT NOT NULL, 
	next_at DOUBLE, 
	stated_limit DOUBLE, 
	PRIMARY KEY (account_id, bucket)
);
INSERT INTO "tajo_paces" VALUES('ded4109a82aad1f2dc52d27ed4521b0a','allowance',NULL,NULL);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','contacts',1781529363.06123,NULL);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','allowance',NULL,NULL);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','orders',1.78152756163265609738e+09,NULL);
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
	receipt TEXT, 
	PRIMARY KEY (sync, pair, record_id)
);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7111647814898',1781524800.0,1781528461.0,'filtered','subscribed_but_blocked',NULL,0,'e7fbc438ffe3039b50d2113df7c788bf',NULL,1.78152570112245106702e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7347715792407',1781524800.0,1781525700.0,'delivered','created',NULL,0,'be6be2043241956b5e12f216a15a1cee','be6be2043241956b5e12f216a15a1cee',1.78152570122449207309e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7493613826138',1781527561.0,1781528461.0,'delivered','blocked',NULL,1,'74c3f3b4321375cdcc4afbfbccf400c4','74c3f3b4321375cdcc4afbfbccf400c4',1.78152846173469710353e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7729681803647',1781524800.0,1781525700.0,'filtered','erased',NULL,0,'',NULL,1.78152570142857408523e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7673953713694',1781526661.0,1781527561.0,'delivered','live',NULL,0,'8062e5349d6b9a54ecf7202501a46631','8062e5349d6b9a54ecf7202501a46631',1.78152756142857408524e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7965749781156',1779796800.0,1781528462.0,'delivered','accepted',NULL,0,'f6303ddb78c373202e22939b503fab03','f6303ddb78c373202e22939b503fab03',1.78152846265306591985e+09,'2026-05-26T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12');
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7583783769916',1779883200.0,1781528462.0,'delivered','accepted',NULL,0,'a8e9a7a9f389f5a890751e79b23b63ea','a8e9a7a9f389f5a890751e79b23b63ea',1.78152846265306591985e+09,'2026-05-27T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12');
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7201817758676',1779969600.0,1781528462.0,'delivered','accepted',NULL,0,'b2b2d333e9fbafcc307152b117602213','b2b2d333e9fbafcc307152b117602213',1.78152846265306591985e+09,'2026-05-28T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12');
INSERT INTO "tajo_records" VALUES('acme_orders','fcd724b1fe10','gid://shopify/Order/7819851747425',1780056000.0,1781528462.0,'delivered','accepted',NULL,0,'7f2a50a000cde83d3973b6098447b5f3','7f2a50a000cde83d3973b6098447b5f3',1.78152846265306591985e+09,'2026-05-29T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12');
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7291987702454',1781528462.0,1781529362.0,'pending',NULL,NULL,0,NULL,NULL,NULL,NULL);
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
);
INSERT INTO "tajo_runs" VALUES(1,'run-1','acme_contacts','scheduled','succeeded',1.78152570051020503047e+09,1.78152570142857408523e+09,NULL,NULL,4,0,'{"read":4,"changed":4,"outcomes":{"delivered":4},"reasons":{"delivered: created":4},"withdrawals":0,"calls":{"shopify_reads":3,"brevo_reads":6,"brevo_writes":4},"writes":4,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":4,"witness_seen":4,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:15:00Z","days_asked":["2026-01-01","2026-06-15"],"days_read":["2026-01-01","2026-06-15"],"days_delivered":["2026-01-01","2026-06-15"]}');
INSERT INTO "tajo_runs" VALUES(2,'run-2','acme_orders','scheduled','succeeded',1.78152660142857408517e+09,1.78152660142857408517e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"outcomes":{},"reasons":{},"withdrawals":0,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:30:01Z","days_asked":["2026-06-15","2026-06-15"],"days_read":null,"days_delivered":null}');
INSERT INTO "tajo_runs" VALUES(3,'run-3','acme_orders','scheduled','succeeded',1.78152756142857408524e+09,1.78152756142857408524e+09,NULL,NULL,1,0,'{"read":1,"changed":1,"outcomes":{"delivered":1},"reasons":{"delivered: live":1},"withdrawals":0,"calls":{"shopify_reads":3,"brevo_reads":2,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:30:01Z","cursor_after":"2026-06-15T12:46:01Z","days_asked":["2026-06-15","2026-06-15"],"days_read":null,"days_delivered":null}');
INSERT INTO "tajo_runs" VALUES(4,'run-4','acme_contacts','scheduled','succeeded',1.78152846142857408523e+09,1.78152846173469710353e+09,NULL,NULL,1,0,'{"read":1,"changed":1,"outcomes":{"delivered":1},"reasons":{"delivered: blocked":1},"withdrawals":0,"calls":{"shopify_reads":3,"brevo_reads":4,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:15:00Z","cursor_after":"2026-06-15T13:01:01Z","days_asked":["2026-06-15","2026-06-15"],"days_read":["2026-06-15","2026-06-15"],"days_delivered":["2026-06-15","2026-06-15"]}');
INSERT INTO "tajo_runs" VALUES(5,'run-5','acme_contacts','upkeep','succeeded',1.78152846173469710353e+09,1781528462.04082,NULL,NULL,0,0,'{"read":1,"changed":0,"outcomes":{"filtered":1},"reasons":{"filtered: subscribed_but_blocked":1},"withdrawals":0,"calls":{"shopify_reads":5,"brevo_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_asked":null,"days_read":null,"days_delivered":null}');
INSERT INTO "tajo_runs" VALUES(6,'erase-3aaa40a5-2c89-486e-affc-9f37e31f7efe','acme_contacts','upkeep','succeeded',1.78152846214286088941e+09,1.78152846255102491378e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"outcomes":{},"reasons":{},"withdrawals":0,"calls":{"shopify_reads":1,"brevo_reads":3,"brevo_writes":1},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_asked":null,"days_read":null,"days_delivered":null}');
INSERT INTO "tajo_runs" VALUES(7,'erase-3aaa40a5-2c89-486e-affc-9f37e31f7efe','acme_orders','upkeep','succeeded',1.78152846214286088941e+09,1.78152846255102491378e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"outcomes":{},"reasons":{},"withdrawals":0,"calls":{},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_asked":null,"days_read":null,"days_delivered":null}');
INSERT INTO "tajo_runs" VALUES(8,'run-6','acme_orders','manual','refused',1.78152846255102491378e+09,1.78152846265306591985e+09,'budget_spent','The run used up its budget of requests or writes before it was done. Start it again to go on from there, or raise `budget` in tajo.yaml.',4,1,'{"read":4,"changed":4,"outcomes":{"delivered":4},"reasons":{"delivered: accepted":4},"withdrawals":0,"calls":{"shopify_reads":6,"brevo_reads":2,"brevo_writes":1},"writes":4,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":7,"witness_seen":4,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":"2026-05-29T12:00:00Z","days_asked":["2026-01-01","2026-06-15"],"days_read":["2026-01-01","2026-05-28"],"days_delivered":["2026-01-01","2026-05-28"]}');
INSERT INTO "tajo_runs" VALUES(9,'run-7','acme_contacts','scheduled','failed',1.78152936265306591984e+09,1.78152936295918893814e+09,'brevo_unreachable','Brevo did not answer (ReadTimeout). That was attempt 1 of 1. Check the network, and `base_url` in tajo.yaml.',1,1,'{"read":1,"changed":1,"outcomes":{"pending":1},"reasons":{},"withdrawals":0,"calls":{"shopify_reads":3,"brevo_reads":3,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"is_read_whole":true,"is_test_batch":false,"is_caught_up":false,"cursor_before":"2026-06-15T13:01:01Z","cursor_after":"2026-06-15T13:01:01Z","days_asked":["2026-06-15","2026-06-15"],"days_read":["2026-06-15","2026-06-15"],"days_delivered":null}');
CREATE TABLE tajo_staging (
	sync TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	staged_at DOUBLE NOT NULL, 
	size INTEGER NOT NULL, 
	batch TEXT NOT NULL, 
	PRIMARY KEY (sync, run_id, number)
);
INSERT INTO "tajo_staging" VALUES('acme_contacts','run-7',0,1.78152936265306591984e+09,1,'{"nodes":[{"id":"gid://shopify/Customer/7291987702454","createdAt":"2026-06-15T13:01:02Z","updatedAt":"2026-06-15T13:01:02Z","firstName":"Ada","lastName":"Marlow","locale":"en","tags":[],"numberOfOrders":"0","amountSpent":{"amount":"0.0"},"defaultEmailAddress":{"emailAddress":"doubt@example.com","validFormat":true,"marketingState":"SUBSCRIBED","marketingOptInLevel":"SINGLE_OPT_IN"},"defaultPhoneNumber":null,"defaultAddress":null}],"read_at":"2026-06-15T13:16:02Z","page_cursor":null,"cursor_after":{"began_at":null,"position":"2026-06-15T13:16:02Z","days":null,"scan":null}}');
CREATE TABLE tajo_swept (
	scope TEXT NOT NULL, 
	record_id TEXT NOT NULL, 
	difference TEXT, 
	is_repaired BOOLEAN NOT NULL, 
	PRIMARY KEY (scope, record_id)
);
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
	pause_reason TEXT, 
	PRIMARY KEY (sync)
);
INSERT INTO "tajo_syncs" VALUES('acme_contacts','3b665425ba2b0c41','{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}','3b665425ba2b0c41','{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}','gid://shopify/Shop/1','dd6eda34d13e0eb2',1.78152480040816402432e+09,0,NULL,NULL);
INSERT INTO "tajo_syncs" VALUES('acme_orders','b8be1869576df4eb','{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "shop": "acme.myshopify.com"}','b8be1869576df4eb','{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "shop": "acme.myshopify.com"}','gid://shopify/Shop/1','dd6eda34d13e0eb2',1.78152480051020503043e+09,0,NULL,NULL);
CREATE TABLE tajo_tombstones (
	hash TEXT NOT NULL, 
	erased_at DOUBLE NOT NULL, 
	PRIMARY KEY (hash)
);
INSERT INTO "tajo_tombstones" VALUES('f60d985afa8d46178aabcc9faba60fcd',1.78152846214286088941e+09);
INSERT INTO "tajo_tombstones" VALUES('b78ee21a1e73e3b5552381167bc4bba5',1.78152846214286088941e+09);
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
CREATE INDEX ix_tajo_allowance_account_id ON tajo_allowance (account_id);
CREATE INDEX ix_tajo_contacts_customer_id_account_id ON tajo_contacts (customer_id, account_id);
CREATE INDEX ix_tajo_contacts_contact_id_account_id ON tajo_contacts (contact_id, account_id);
CREATE INDEX ix_tajo_directory_address_scope ON tajo_directory (address, scope);
CREATE INDEX ix_tajo_directory_number_scope ON tajo_directory (number, scope);
CREATE INDEX ix_tajo_ledger_sync_done_at_record_id ON tajo_ledger (sync, done_at, record_id);
CREATE UNIQUE INDEX ix_tajo_runs_run_id_sync ON tajo_runs (run_id, sync);
CREATE INDEX ix_tajo_runs_sync_id ON tajo_runs (sync, id);
CREATE INDEX ix_tajo_trail_lease ON tajo_trail (lease);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('tajo_runs',9);
COMMIT;
