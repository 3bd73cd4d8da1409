CREATE TABLE public.tajo_alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.tajo_allowance (
    id bigint NOT NULL,
    account_id text NOT NULL,
    at double precision NOT NULL
);
CREATE SEQUENCE public.tajo_allowance_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.tajo_allowance_id_seq OWNED BY public.tajo_allowance.id;
CREATE TABLE public.tajo_bookmarks (
    scope text NOT NULL,
    name text NOT NULL,
    content text NOT NULL
);
CREATE TABLE public.tajo_conditions (
    sync text NOT NULL,
    name text NOT NULL,
    severity text NOT NULL,
    since double precision NOT NULL
);
CREATE TABLE public.tajo_contacts (
    account_id text NOT NULL,
    address text NOT NULL,
    contact_id bigint,
    customer_id text,
    revision integer NOT NULL,
    state text NOT NULL
);
CREATE TABLE public.tajo_cursors (
    sync text NOT NULL,
    lane text NOT NULL,
    cursor text NOT NULL
);
CREATE TABLE public.tajo_directory (
    scope text NOT NULL,
    contact_id bigint NOT NULL,
    address text NOT NULL,
    number text,
    contact text NOT NULL
);
CREATE TABLE public.tajo_hash_key (
    key text NOT NULL
);
CREATE TABLE public.tajo_identities (
    key_hash text NOT NULL,
    account_id text NOT NULL,
    checked_at double precision NOT NULL
);
CREATE TABLE public.tajo_leases (
    name text NOT NULL,
    state text NOT NULL,
    token bigint NOT NULL,
    owner text,
    expires_at double precision,
    heartbeat_at double precision,
    quarantined_until double precision,
    last_batch text
);
CREATE TABLE public.tajo_ledger (
    key text NOT NULL,
    sync text NOT NULL,
    record_id text NOT NULL,
    action text NOT NULL,
    is_sensitive boolean NOT NULL,
    reserved_at double precision NOT NULL,
    done_at double precision
);
CREATE TABLE public.tajo_opt_outs (
    account_id text NOT NULL,
    customer_id text NOT NULL,
    channel text NOT NULL
);
CREATE TABLE public.tajo_outbox (
    id bigint NOT NULL,
    level text NOT NULL,
    title text NOT NULL,
    body text NOT NULL,
    sent_to json NOT NULL,
    claimed_until double precision
);
CREATE SEQUENCE public.tajo_outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.tajo_outbox_id_seq OWNED BY public.tajo_outbox.id;
CREATE TABLE public.tajo_paces (
    account_id text NOT NULL,
    bucket text NOT NULL,
    next_at double precision,
    stated_limit double precision
);
CREATE TABLE public.tajo_records (
    sync text NOT NULL,
    pair text NOT NULL,
    record_id text NOT NULL,
    updated_at double precision NOT NULL,
    read_at double precision NOT NULL,
    outcome text NOT NULL,
    reason text,
    detail text,
    is_withdrawal boolean NOT NULL,
    settled_hash text,
    confirmed_hash text,
    written_at double precision,
    receipt text
);
CREATE TABLE public.tajo_runs (
    id bigint NOT NULL,
    run_id text NOT NULL,
    sync text NOT NULL,
    lane text NOT NULL,
    status text NOT NULL,
    started_at double precision NOT NULL,
    finished_at double precision,
    error_code text,
    error text,
    changed integer NOT NULL,
    readers integer NOT NULL,
    report text NOT NULL
);
CREATE SEQUENCE public.tajo_runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.tajo_runs_id_seq OWNED BY public.tajo_runs.id;
CREATE TABLE public.tajo_staging (
    sync text NOT NULL,
    run_id text NOT NULL,
    number integer NOT NULL,
    staged_at double precision NOT NULL,
    size integer NOT NULL,
    batch text NOT NULL
);
CREATE TABLE public.tajo_swept (
    scope text NOT NULL,
    record_id text NOT NULL,
    difference text,
    is_repaired boolean NOT NULL
);
CREATE TABLE public.tajo_syncs (
    sync text NOT NULL,
    previewed_digest text,
    previewed_terms json,
    digest text,
    terms json,
    shop_id text,
    account_id text,
    published_at double precision,
    published_after_run bigint,
    paused_at double precision,
    pause_reason text
);
CREATE TABLE public.tajo_tombstones (
    hash text NOT NULL,
    erased_at double precision NOT NULL
);
CREATE TABLE public.tajo_trail (
    id bigint NOT NULL,
    lease text NOT NULL,
    at double precision NOT NULL,
    state text NOT NULL,
    actor text NOT NULL,
    why text NOT NULL,
    evidence json
);
CREATE SEQUENCE public.tajo_trail_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.tajo_trail_id_seq OWNED BY public.tajo_trail.id;
ALTER TABLE ONLY public.tajo_allowance ALTER COLUMN id SET DEFAULT nextval('public.tajo_allowance_id_seq'::regclass);
ALTER TABLE ONLY public.tajo_outbox ALTER COLUMN id SET DEFAULT nextval('public.tajo_outbox_id_seq'::regclass);
ALTER TABLE ONLY public.tajo_runs ALTER COLUMN id SET DEFAULT nextval('public.tajo_runs_id_seq'::regclass);
ALTER TABLE ONLY public.tajo_trail ALTER COLUMN id SET DEFAULT nextval('public.tajo_trail_id_seq'::regclass);
INSERT INTO public.tajo_alembic_version VALUES ('0001');
INSERT INTO public.tajo_allowance VALUES (1, '45b093c2def0025cc1726c0f7cb79d79', 1781524800);
INSERT INTO public.tajo_allowance VALUES (2, 'dd6eda34d13e0eb2', 1781524800.408164);
INSERT INTO public.tajo_allowance VALUES (3, 'dd6eda34d13e0eb2', 1781524800.408164);
INSERT INTO public.tajo_bookmarks VALUES ('acme_contacts', 'directory', '{"began_at":"2026-06-15T12:45:01.938779Z","offset":7}');
INSERT INTO public.tajo_bookmarks VALUES ('acme_contacts', 'sweep', '{"began_at":"2026-06-15T12:45:01.938779Z","touched_at":"2026-06-15T12:45:01.938779Z","finished_at":null,"is_repairing":true,"phase":1,"place":"eyJsYXN0X2lkIjo3MjAxODE3NzU4Njc2LCJsYXN0X3ZhbHVlIjo3MjAxODE3NzU4Njc2fQ==","since":null,"read_back":0,"compared":2,"total":6,"differences":{},"stopped":null}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', '9fc8b60eb6b88b404a8645f4ee88a723', 1, 'gid://shopify/Customer/7111647814898', 2, '{"address":"9fc8b60eb6b88b404a8645f4ee88a723","contact_id":1,"customer_id":"gid://shopify/Customer/7111647814898","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.224492Z"},"list_ids":[7],"written":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', 'ac94357b1d673f27ad50c3647804f09c', 2, 'gid://shopify/Customer/7201817758676', 2, '{"address":"ac94357b1d673f27ad50c3647804f09c","contact_id":2,"customer_id":"gid://shopify/Customer/7201817758676","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.326533Z"},"list_ids":[7],"written":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', 'cf5acf858c0887ed9e009b7acd3b635b', 3, 'gid://shopify/Customer/7347715792407', 2, '{"address":"cf5acf858c0887ed9e009b7acd3b635b","contact_id":3,"customer_id":"gid://shopify/Customer/7347715792407","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.428574Z"},"list_ids":[7],"written":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', '338032a06a852c6b768eeb90b3d0eb05', 4, 'gid://shopify/Customer/7493613826138', 2, '{"address":"338032a06a852c6b768eeb90b3d0eb05","contact_id":4,"customer_id":"gid://shopify/Customer/7493613826138","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.530615Z"},"list_ids":[7],"written":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', 'a3a358f98681ae35a2da249076d8136b', 5, 'gid://shopify/Customer/7583783769916', 2, '{"address":"a3a358f98681ae35a2da249076d8136b","contact_id":5,"customer_id":"gid://shopify/Customer/7583783769916","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.632656Z"},"list_ids":[7],"written":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', 'b756072cecc8f2fdcf3f7a3f9a49e596', 6, 'gid://shopify/Customer/7729681803647', 2, '{"address":"b756072cecc8f2fdcf3f7a3f9a49e596","contact_id":6,"customer_id":"gid://shopify/Customer/7729681803647","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.734697Z"},"list_ids":[7],"written":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', 'fe2e9c7daeba663d4952c19877d895e4', 7, 'gid://shopify/Customer/7965749781156', 2, '{"address":"fe2e9c7daeba663d4952c19877d895e4","contact_id":7,"customer_id":"gid://shopify/Customer/7965749781156","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.836738Z"},"list_ids":[7],"written":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff"}}');
INSERT INTO public.tajo_cursors VALUES ('acme_contacts', 'scheduled', '{"began_at":null,"position":"2026-06-15T12:45:01Z","days":null,"scan":null}');
INSERT INTO public.tajo_cursors VALUES ('acme_contacts', 'withdrawals', '{"began_at":null,"position":"2026-06-15T12:45:01Z","days":null,"scan":null}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 1, '9fc8b60eb6b88b404a8645f4ee88a723', NULL, '{"contact_id":1,"address":"9fc8b60eb6b88b404a8645f4ee88a723","created_at":"2026-06-15T12:15:01.326000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff","EXT_ID":"06d51bd5a29ee8b3a87f04e4b7b61bef"}}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 2, 'ac94357b1d673f27ad50c3647804f09c', NULL, '{"contact_id":2,"address":"ac94357b1d673f27ad50c3647804f09c","created_at":"2026-06-15T12:15:01.428000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff","EXT_ID":"12a847f54d22ac32787b42acaf2c3884"}}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 3, 'cf5acf858c0887ed9e009b7acd3b635b', NULL, '{"contact_id":3,"address":"cf5acf858c0887ed9e009b7acd3b635b","created_at":"2026-06-15T12:15:01.530000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff","EXT_ID":"6c2a645032d109f50522b044e21b55e0"}}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 4, '338032a06a852c6b768eeb90b3d0eb05', NULL, '{"contact_id":4,"address":"338032a06a852c6b768eeb90b3d0eb05","created_at":"2026-06-15T12:15:01.632000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff","EXT_ID":"8a946fe0f66daf7cb2c9837516efdf48"}}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 5, 'a3a358f98681ae35a2da249076d8136b', NULL, '{"contact_id":5,"address":"a3a358f98681ae35a2da249076d8136b","created_at":"2026-06-15T12:15:01.734000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff","EXT_ID":"e598789f1c104b1c4f814f8a48a76c11"}}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 6, 'b756072cecc8f2fdcf3f7a3f9a49e596', NULL, '{"contact_id":6,"address":"b756072cecc8f2fdcf3f7a3f9a49e596","created_at":"2026-06-15T12:15:01.836000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff","EXT_ID":"9bfd1aad1dd7588d47176aad80f04598"}}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 7, 'fe2e9c7daeba663d4952c19877d895e4', NULL, '{"contact_id":7,"address":"fe2e9c7daeba663d4952c19877d895e4","created_at":"2026-06-15T12:15:01.938000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"187e5a9381e40d6eac0bbfa245f063af","LASTNAME":"8ba3acbc214c726f0a537ecc9348b8ff","EXT_ID":"6656e71de7b45675a1db03ad6022859b"}}');
INSERT INTO public.tajo_hash_key VALUES ('f7f29df81d8e4407651098c470df2cf25ddf58f469251985046753db81131291');
INSERT INTO public.tajo_identities VALUES ('45b093c2def0025cc1726c0f7cb79d79', 'dd6eda34d13e0eb2', 1781524800);
INSERT INTO public.tajo_leases VALUES ('acme_orders', 'available', 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.tajo_leases VALUES ('acme_contacts', 'available', 4, NULL, NULL, 1781527501.938779, NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('c8650758e542ebd08a5293a133685092', 'acme_contacts', 'gid://shopify/Customer/7111647814898', 'create', false, 1781525701.224492, 1781525701.326533);
INSERT INTO public.tajo_ledger VALUES ('eb3b626480602ae25bd71d390666c138', 'acme_contacts', 'gid://shopify/Customer/7201817758676', 'create', false, 1781525701.326533, 1781525701.428574);
INSERT INTO public.tajo_ledger VALUES ('9e42b233535a6f9859089d63d7428dde', 'acme_contacts', 'gid://shopify/Customer/7347715792407', 'create', false, 1781525701.428574, 1781525701.530615);
INSERT INTO public.tajo_ledger VALUES ('93846bc24060a53389c8510d8c82cc87', 'acme_contacts', 'gid://shopify/Customer/7493613826138', 'create', false, 1781525701.530615, 1781525701.632656);
INSERT INTO public.tajo_ledger VALUES ('ac4aaaf5f05b5931825d3b24367807e7', 'acme_contacts', 'gid://shopify/Customer/7583783769916', 'create', false, 1781525701.632656, 1781525701.734697);
INSERT INTO public.tajo_ledger VALUES ('c78d9c1a854126b06a8c935d2d14266d', 'acme_contacts', 'gid://shopify/Customer/7729681803647', 'create', false, 1781525701.734697, 1781525701.836738);
INSERT INTO public.tajo_ledger VALUES ('87782bd9f9b3a6ea1c6f7aed824ed30f', 'acme_contacts', 'gid://shopify/Customer/7965749781156', 'create', false, 1781525701.836738, 1781525701.938779);
INSERT INTO public.tajo_paces VALUES ('45b093c2def0025cc1726c0f7cb79d79', 'allowance', NULL, NULL);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'allowance', NULL, NULL);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'contacts', 1781527502.04082, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7111647814898', 1781524800, 1781525700, 'delivered', 'created', NULL, false, '7300a30c9d309c638212940e218e29d7', '7300a30c9d309c638212940e218e29d7', 1781525701.326533, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7201817758676', 1781524800, 1781525700, 'delivered', 'created', NULL, false, '86dbf8dcce5568926f2cbd0f4bdd4daf', '86dbf8dcce5568926f2cbd0f4bdd4daf', 1781525701.428574, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7347715792407', 1781524800, 1781525700, 'delivered', 'created', NULL, false, 'd498c311d660a07077858c2aeeb02635', 'd498c311d660a07077858c2aeeb02635', 1781525701.530615, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7493613826138', 1781524800, 1781525700, 'delivered', 'created', NULL, false, 'b88160d4cae4af82c9854cdd2b20a198', 'b88160d4cae4af82c9854cdd2b20a198', 1781525701.632656, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7583783769916', 1781524800, 1781525700, 'delivered', 'created', NULL, false, '42ccb45bbf131c9f50dec511aeaca834', '42ccb45bbf131c9f50dec511aeaca834', 1781525701.734697, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7729681803647', 1781524800, 1781525700, 'delivered', 'created', NULL, false, '31d578f9e4c6216a385222a0b7f37b03', '31d578f9e4c6216a385222a0b7f37b03', 1781525701.836738, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7965749781156', 1781524800, 1781525700, 'delivered', 'created', NULL, false, 'd64d995910a08aee3098ebcf713ac475', 'd64d995910a08aee3098ebcf713ac475', 1781525701.938779, NULL);
INSERT INTO public.tajo_runs VALUES (1, 'run-1', 'acme_contacts', 'scheduled', 'succeeded', 1781525700.408164, 1781525701.938779, NULL, NULL, 7, 0, '{"read":7,"changed":7,"outcomes":{"delivered":7},"reasons":{"delivered: created":7},"withdrawals":0,"calls":{"shopify_reads":3,"brevo_reads":9,"brevo_writes":7},"writes":7,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":7,"witness_seen":7,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:15:00Z","days_asked":["2026-01-01","2026-06-15"],"days_read":["2026-01-01","2026-06-15"],"days_delivered":["2026-01-01","2026-06-15"]}');
INSERT INTO public.tajo_runs VALUES (2, 'run-2', 'acme_contacts', 'scheduled', 'succeeded', 1781526601.938779, 1781526601.938779, NULL, NULL, 0, 0, '{"read":0,"changed":0,"outcomes":{},"reasons":{},"withdrawals":0,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:15:00Z","cursor_after":"2026-06-15T12:30:01Z","days_asked":["2026-06-15","2026-06-15"],"days_read":["2026-06-15","2026-06-15"],"days_delivered":["2026-06-15","2026-06-15"]}');
INSERT INTO public.tajo_runs VALUES (3, 'run-3', 'acme_contacts', 'scheduled', 'succeeded', 1781527501.938779, 1781527501.938779, NULL, NULL, 0, 0, '{"read":0,"changed":0,"outcomes":{},"reasons":{},"withdrawals":0,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:30:01Z","cursor_after":"2026-06-15T12:45:01Z","days_asked":["2026-06-15","2026-06-15"],"days_read":["2026-06-15","2026-06-15"],"days_delivered":["2026-06-15","2026-06-15"]}');
INSERT INTO public.tajo_runs VALUES (4, 'run-4', 'acme_contacts', 'upkeep', 'succeeded', 1781527501.938779, 1781527501.938779, NULL, NULL, 0, 0, '{"read":0,"changed":0,"outcomes":{},"reasons":{},"withdrawals":0,"calls":{"shopify_reads":5,"brevo_reads":1},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_asked":null,"days_read":null,"days_delivered":null}');
INSERT INTO public.tajo_swept VALUES ('acme_contacts', 'gid://shopify/Customer/7111647814898', NULL, false);
INSERT INTO public.tajo_swept VALUES ('acme_contacts', 'gid://shopify/Customer/7201817758676', NULL, false);
INSERT INTO public.tajo_syncs VALUES ('acme_contacts', '3b665425ba2b0c41', '{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}', '3b665425ba2b0c41', '{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}', 'gid://shopify/Shop/1', 'dd6eda34d13e0eb2', 1781524800.408164, 0, NULL, NULL);
INSERT INTO public.tajo_syncs VALUES ('acme_orders', 'b8be1869576df4eb', '{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "shop": "acme.myshopify.com"}', 'b8be1869576df4eb', '{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "shop": "acme.myshopify.com"}', 'gid://shopify/Shop/1', 'dd6eda34d13e0eb2', 1781524800.408164, 0, NULL, NULL);
SELECT pg_catalog.setval('public.tajo_allowance_id_seq', 3, true);
SELECT pg_catalog.setval('public.tajo_outbox_id_seq', 1, false);
SELECT pg_catalog.setval('public.tajo_runs_id_seq', 4, true);
SELECT pg_catalog.setval('public.tajo_trail_id_seq', 1, false);
ALTER TABLE ONLY public.tajo_alembic_version
    ADD CONSTRAINT tajo_alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.tajo_allowance
    ADD CONSTRAINT tajo_allowance_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tajo_bookmarks
    ADD CONSTRAINT tajo_bookmarks_pkey PRIMARY KEY (scope, name);
ALTER TABLE ONLY public.tajo_conditions
    ADD CONSTRAINT tajo_conditions_pkey PRIMARY KEY (sync, name);
ALTER TABLE ONLY public.tajo_contacts
    ADD CONSTRAINT tajo_contacts_pkey PRIMARY KEY (account_id, address);
ALTER TABLE ONLY public.tajo_cursors
    ADD CONSTRAINT tajo_cursors_pkey PRIMARY KEY (sync, lane);
ALTER TABLE ONLY public.tajo_directory
    ADD CONSTRAINT tajo_directory_pkey PRIMARY KEY (scope, contact_id);
ALTER TABLE ONLY public.tajo_hash_key
    ADD CONSTRAINT tajo_hash_key_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.tajo_identities
    ADD CONSTRAINT tajo_identities_pkey PRIMARY KEY (key_hash);
ALTER TABLE ONLY public.tajo_leases
    ADD CONSTRAINT tajo_leases_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.tajo_ledger
    ADD CONSTRAINT tajo_ledger_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.tajo_opt_outs
    ADD CONSTRAINT tajo_opt_outs_pkey PRIMARY KEY (account_id, customer_id, channel);
ALTER TABLE ONLY public.tajo_outbox
    ADD CONSTRAINT tajo_outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tajo_paces
    ADD CONSTRAINT tajo_paces_pkey PRIMARY KEY (account_id, bucket);
ALTER TABLE ONLY public.tajo_records
    ADD CONSTRAINT tajo_records_pkey PRIMARY KEY (sync, pair, record_id);
ALTER TABLE ONLY public.tajo_runs
    ADD CONSTRAINT tajo_runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tajo_staging
    ADD CONSTRAINT tajo_staging_pkey PRIMARY KEY (sync, run_id, number);
ALTER TABLE ONLY public.tajo_swept
    ADD CONSTRAINT tajo_swept_pkey PRIMARY KEY (scope, record_id);
ALTER TABLE ONLY public.tajo_syncs
    ADD CONSTRAINT tajo_syncs_pkey PRIMARY KEY (sync);
ALTER TABLE ONLY public.tajo_tombstones
    ADD CONSTRAINT tajo_tombstones_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY public.tajo_trail
    ADD CONSTRAINT tajo_trail_pkey PRIMARY KEY (id);
CREATE INDEX ix_tajo_allowance_account_id ON public.tajo_allowance USING btree (account_id);
CREATE INDEX ix_tajo_contacts_contact_id_account_id ON public.tajo_contacts USING btree (contact_id, account_id);
CREATE INDEX ix_tajo_contacts_customer_id_account_id ON public.tajo_contacts USING btree (customer_id, account_id);
CREATE INDEX ix_tajo_directory_address_scope ON public.tajo_directory USING btree (address, scope);
CREATE INDEX ix_tajo_directory_number_scope ON public.tajo_directory USING btree (number, scope);
CREATE INDEX ix_tajo_ledger_sync_done_at_record_id ON public.tajo_ledger USING btree (sync, done_at, record_id);
CREATE UNIQUE INDEX ix_tajo_runs_run_id_sync ON public.tajo_runs USING btree (run_id, sync);
CREATE INDEX ix_tajo_runs_sync_id ON public.tajo_runs USING btree (sync, id);
CREATE INDEX ix_tajo_trail_lease ON public.tajo_trail USING btree (lease);
