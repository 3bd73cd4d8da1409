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
INSERT INTO "tajo_allowance" VALUES(1,'d65657851589cd48245ff187eb7469da',1781524800.0);
INSERT INTO "tajo_allowance" VALUES(2,'dd6eda34d13e0eb2',1.78152480040816402432e+09);
INSERT INTO "tajo_allowance" VALUES(3,'dd6eda34d13e0eb2',1.78152480040816402432e+09);
CREATE TABLE tajo_bookmarks (
	scope TEXT NOT NULL, 
	name TEXT NOT NULL, 
	content TEXT NOT NULL, 
	PRIMARY KEY (scope, name)
);
INSERT INTO "tajo_bookmarks" VALUES('acme_contacts','directory','{"began_at":"2026-06-15T12:45:01.938779Z","offset":7}');
INSERT INTO "tajo_bookmarks" VALUES('acme_contacts','sweep','{"began_at":"2026-06-15T12:45:01.938779Z","touched_at":"2026-06-15T12:45:01.938779Z","finished_at":null,"is_repairing":true,"phase":1,"place":"eyJsYXN0X2lkIjo3MjAxODE3NzU4Njc2LCJsYXN0X3ZhbHVlIjo3MjAxODE3NzU4Njc2fQ==","since":null,"read_back":0,"compared":2,"total":6,"differences":{},"stopped":null}');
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
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','6240ed29c0418826ae48cf92d43bc08f',1,'gid://shopify/Customer/7111647814898',2,'{"address":"6240ed29c0418826ae48cf92d43bc08f","contact_id":1,"customer_id":"gid://shopify/Customer/7111647814898","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.224492Z"},"list_ids":[7],"written":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','17ab3e8a487ab7dbd39082347b41c5b1',2,'gid://shopify/Customer/7201817758676',2,'{"address":"17ab3e8a487ab7dbd39082347b41c5b1","contact_id":2,"customer_id":"gid://shopify/Customer/7201817758676","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.326533Z"},"list_ids":[7],"written":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','2eb66869be39ed29cb72a82e8aaee516',3,'gid://shopify/Customer/7347715792407',2,'{"address":"2eb66869be39ed29cb72a82e8aaee516","contact_id":3,"customer_id":"gid://shopify/Customer/7347715792407","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.428574Z"},"list_ids":[7],"written":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','d9514f55c505fdf87023c9e33db34451',4,'gid://shopify/Customer/7493613826138',2,'{"address":"d9514f55c505fdf87023c9e33db34451","contact_id":4,"customer_id":"gid://shopify/Customer/7493613826138","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.530615Z"},"list_ids":[7],"written":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','8ac8ea2c201f49c906c8dd8c5c458542',5,'gid://shopify/Customer/7583783769916',2,'{"address":"8ac8ea2c201f49c906c8dd8c5c458542","contact_id":5,"customer_id":"gid://shopify/Customer/7583783769916","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.632656Z"},"list_ids":[7],"written":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','4970b888242f38cb1a7fc100133e3f58',6,'gid://shopify/Customer/7729681803647',2,'{"address":"4970b888242f38cb1a7fc100133e3f58","contact_id":6,"customer_id":"gid://shopify/Customer/7729681803647","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.734697Z"},"list_ids":[7],"written":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b"}}');
INSERT INTO "tajo_contacts" VALUES('dd6eda34d13e0eb2','992a978003605a6a5afedff4e71ca415',7,'gid://shopify/Customer/7965749781156',2,'{"address":"992a978003605a6a5afedff4e71ca415","contact_id":7,"customer_id":"gid://shopify/Customer/7965749781156","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.836738Z"},"list_ids":[7],"written":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b"}}');
CREATE TABLE tajo_cursors (
	sync TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	cursor TEXT NOT NULL, 
	PRIMARY KEY (sync, lane)
);
INSERT INTO "tajo_cursors" VALUES('acme_contacts','scheduled','{"began_at":null,"position":"2026-06-15T12:45:01Z","days":null,"scan":null}');
INSERT INTO "tajo_cursors" VALUES('acme_contacts','withdrawals','{"began_at":null,"position":"2026-06-15T12:45:01Z","days":null,"scan":null}');
CREATE TABLE tajo_directory (
	scope TEXT NOT NULL, 
	contact_id BIGINT NOT NULL, 
	address TEXT NOT NULL, 
	number TEXT, 
	contact TEXT NOT NULL, 
	PRIMARY KEY (scope, contact_id)
);
INSERT INTO "tajo_directory" VALUES('acme_contacts',1,'6240ed29c0418826ae48cf92d43bc08f',NULL,'{"contact_id":1,"address":"6240ed29c0418826ae48cf92d43bc08f","created_at":"2026-06-15T12:15:01.326000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b","EXT_ID":"e908220eac1985fd00d5f3aa122f0f3f"}}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',2,'17ab3e8a487ab7dbd39082347b41c5b1',NULL,'{"contact_id":2,"address":"17ab3e8a487ab7dbd39082347b41c5b1","created_at":"2026-06-15T12:15:01.428000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b","EXT_ID":"004c915602e765c9d9b896b759fb1642"}}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',3,'2eb66869be39ed29cb72a82e8aaee516',NULL,'{"contact_id":3,"address":"2eb66869be39ed29cb72a82e8aaee516","created_at":"2026-06-15T12:15:01.530000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b","EXT_ID":"8aa7be2e2a030422c3019db01479a687"}}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',4,'d9514f55c505fdf87023c9e33db34451',NULL,'{"contact_id":4,"address":"d9514f55c505fdf87023c9e33db34451","created_at":"2026-06-15T12:15:01.632000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b","EXT_ID":"6fe1806b58729883abfb3c3acb975f28"}}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',5,'8ac8ea2c201f49c906c8dd8c5c458542',NULL,'{"contact_id":5,"address":"8ac8ea2c201f49c906c8dd8c5c458542","created_at":"2026-06-15T12:15:01.734000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b","EXT_ID":"e06203ba5a33a7a0fc654359b57b772d"}}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',6,'4970b888242f38cb1a7fc100133e3f58',NULL,'{"contact_id":6,"address":"4970b888242f38cb1a7fc100133e3f58","created_at":"2026-06-15T12:15:01.836000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b","EXT_ID":"ba63adeba6c25b8bf00c5e422e6380c2"}}');
INSERT INTO "tajo_directory" VALUES('acme_contacts',7,'992a978003605a6a5afedff4e71ca415',NULL,'{"contact_id":7,"address":"992a978003605a6a5afedff4e71ca415","created_at":"2026-06-15T12:15:01.938000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"386bd2f850a07fde1c3be1b6c9619781","LASTNAME":"fd8dd710aca6bb30ffaefc9c862d686b","EXT_ID":"0b24f03548dcc337469930d3ad08fecb"}}');
CREATE TABLE tajo_hash_key (
	"key" TEXT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "tajo_hash_key" VALUES('ee4cbcf5b7e9cc4632fd18f47bcf927fcf921dfda7f25458fef54d5396e3368f');
CREATE TABLE tajo_identities (
	key_hash TEXT NOT NULL, 
	account_id TEXT NOT NULL, 
	checked_at DOUBLE NOT NULL, 
	PRIMARY KEY (key_hash)
);
INSERT INTO "tajo_identities" VALUES('d65657851589cd48245ff187eb7469da','dd6eda34d13e0eb2',1781524800.0);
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
INSERT INTO "tajo_leases" VALUES('acme_contacts','available',4,NULL,NULL,1.7815275019387791156e+09,NULL,NULL);
INSERT INTO "tajo_leases" VALUES('acme_orders','available',0,NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "tajo_ledger" VALUES('c8650758e542ebd08a5293a133685092','acme_contacts','gid://shopify/Customer/7111647814898','create',0,1.78152570122449207309e+09,1.78152570132653307916e+09);
INSERT INTO "tajo_ledger" VALUES('eb3b626480602ae25bd71d390666c138','acme_contacts','gid://shopify/Customer/7201817758676','create',0,1.78152570132653307916e+09,1.78152570142857408523e+09);
INSERT INTO "tajo_ledger" VALUES('9e42b233535a6f9859089d63d7428dde','acme_contacts','gid://shopify/Customer/7347715792407','create',0,1.78152570142857408523e+09,1.7815257015306150913e+09);
INSERT INTO "tajo_ledger" VALUES('93846bc24060a53389c8510d8c82cc87','acme_contacts','gid://shopify/Customer/7493613826138','create',0,1.7815257015306150913e+09,1.78152570163265609737e+09);
INSERT INTO "tajo_ledger" VALUES('ac4aaaf5f05b5931825d3b24367807e7','acme_contacts','gid://shopify/Customer/7583783769916','create',0,1.78152570163265609737e+09,1.78152570173469710357e+09);
INSERT INTO "tajo_ledger" VALUES('c78d9c1a854126b06a8c935d2d14266d','acme_contacts','gid://shopify/Customer/7729681803647','create',0,1.78152570173469710357e+09,1.78152570183673810959e+09);
INSERT INTO "tajo_ledger" VALUES('87782bd9f9b3a6ea1c6f7aed824ed30f','acme_contacts','gid://shopify/Customer/7965749781156','create',0,1.78152570183673810959e+09,1.78152570193877911571e+09);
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
INSERT INTO "tajo_paces" VALUES('d65657851589cd48245ff187eb7469da','allowance',NULL,NULL);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','contacts',1781527502.04082,NULL);
INSERT INTO "tajo_paces" VALUES('dd6eda34d13e0eb2','allowance',NULL,NULL);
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
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7111647814898',1781524800.0,1781525700.0,'delivered','created',NULL,0,'7300a30c9d309c638212940e218e29d7','7300a30c9d309c638212940e218e29d7',1.78152570132653307916e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7201817758676',1781524800.0,1781525700.0,'delivered','created',NULL,0,'86dbf8dcce5568926f2cbd0f4bdd4daf','86dbf8dcce5568926f2cbd0f4bdd4daf',1.78152570142857408523e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7347715792407',1781524800.0,1781525700.0,'delivered','created',NULL,0,'d498c311d660a07077858c2aeeb02635','d498c311d660a07077858c2aeeb02635',1.7815257015306150913e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7493613826138',1781524800.0,1781525700.0,'delivered','created',NULL,0,'b88160d4cae4af82c9854cdd2b20a198','b88160d4cae4af82c9854cdd2b20a198',1.78152570163265609737e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7583783769916',1781524800.0,1781525700.0,'delivered','created',NULL,0,'42ccb45bbf131c9f50dec511aeaca834','42ccb45bbf131c9f50dec511aeaca834',1.78152570173469710357e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7729681803647',1781524800.0,1781525700.0,'delivered','created',NULL,0,'31d578f9e4c6216a385222a0b7f37b03','31d578f9e4c6216a385222a0b7f37b03',1.78152570183673810959e+09,NULL);
INSERT INTO "tajo_records" VALUES('acme_contacts','fcd724b1fe10','gid://shopify/Customer/7965749781156',1781524800.0,1781525700.0,'delivered','created',NULL,0,'d64d995910a08aee3098ebcf713ac475','d64d995910a08aee3098ebcf713ac475',1.78152570193877911571e+09,NULL);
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
INSERT INTO "tajo_runs" VALUES(1,'run-1','acme_contacts','scheduled','succeeded',1.78152570040816402431e+09,1.78152570193877911571e+09,NULL,NULL,7,0,'{"read":7,"changed":7,"outcomes":{"delivered":7},"reasons":{"delivered: created":7},"withdrawals":0,"calls":{"shopify_reads":3,"brevo_reads":9,"brevo_writes":7},"writes":7,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":7,"witness_seen":7,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:15:00Z","days_asked":["2026-01-01","2026-06-15"],"days_read":["2026-01-01","2026-06-15"],"days_delivered":["2026-01-01","2026-06-15"]}');
INSERT INTO "tajo_runs" VALUES(2,'run-2','acme_contacts','scheduled','succeeded',1.78152660193877911565e+09,1.78152660193877911565e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"outcomes":{},"reasons":{},"withdrawals":0,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:15:00Z","cursor_after":"2026-06-15T12:30:01Z","days_asked":["2026-06-15","2026-06-15"],"days_read":["2026-06-15","2026-06-15"],"days_delivered":["2026-06-15","2026-06-15"]}');
INSERT INTO "tajo_runs" VALUES(3,'run-3','acme_contacts','scheduled','succeeded',1.7815275019387791156e+09,1.7815275019387791156e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"outcomes":{},"reasons":{},"withdrawals":0,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:30:01Z","cursor_after":"2026-06-15T12:45:01Z","days_asked":["2026-06-15","2026-06-15"],"days_read":["2026-06-15","2026-06-15"],"days_delivered":["2026-06-15","2026-06-15"]}');
INSERT INTO "tajo_runs" VALUES(4,'run-4','acme_contacts','upkeep','succeeded',1.7815275019387791156e+09,1.7815275019387791156e+09,NULL,NULL,0,0,'{"read":0,"changed":0,"outcomes":{},"reasons":{},"withdrawals":0,"calls":{"shopify_reads":5,"brevo_reads":1},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_asked":null,"days_read":null,"days_delivered":null}');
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
INSERT INTO "tajo_swept" VALUES('acme_contacts','gid://shopify/Customer/7111647814898',NULL,0);
INSERT INTO "tajo_swept" VALUES('acme_contacts','gid://shopify/Customer/7201817758676',NULL,0);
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
INSERT INTO "tajo_syncs" VALUES('acme_orders','b8be1869576df4eb','{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "shop": "acme.myshopify.com"}','b8be1869576df4eb','{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "shop": "acme.myshopify.com"}','gid://shopify/Shop/1','dd6eda34d13e0eb2',1.78152480040816402432e+09,0,NULL,NULL);
CREATE TABLE tajo_tombstones (
	hash TEXT NOT NULL, 
	erased_at DOUBLE NOT NULL, 
	PRIMARY KEY (hash)
);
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
INSERT INTO "sqlite_sequence" VALUES('tajo_runs',4);
COMMIT;
