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
INSERT INTO public.tajo_allowance VALUES (1, '98eda4dab5b0b2d3d813e2d656fe25d7', 1781524800);
INSERT INTO public.tajo_allowance VALUES (4, 'dd6eda34d13e0eb2', 1781527561.428574);
INSERT INTO public.tajo_allowance VALUES (5, 'dd6eda34d13e0eb2', 1781528461.428574);
INSERT INTO public.tajo_allowance VALUES (6, 'dd6eda34d13e0eb2', 1781528462.551025);
INSERT INTO public.tajo_allowance VALUES (7, 'dd6eda34d13e0eb2', 1781528462.653066);
INSERT INTO public.tajo_bookmarks VALUES ('acme_contacts', 'directory', '{"began_at":"2026-06-15T13:01:01.734697Z","offset":4}');
INSERT INTO public.tajo_bookmarks VALUES ('acme_contacts', 'sweep', '{"began_at":"2026-06-15T13:01:01.734697Z","touched_at":"2026-06-15T13:01:02.040820Z","finished_at":"2026-06-15T13:01:02.040820Z","is_repairing":true,"phase":4,"place":null,"since":null,"read_back":0,"compared":4,"total":4,"differences":{"subscribed_but_blocked":{"found":1,"repaired":0,"examples":["gid://shopify/Customer/7111647814898"]}},"stopped":null}');
INSERT INTO public.tajo_bookmarks VALUES ('acme_contacts', 'last_sweep', '{"began_at":"2026-06-15T13:01:01.734697Z","touched_at":"2026-06-15T13:01:02.040820Z","finished_at":"2026-06-15T13:01:02.040820Z","is_repairing":true,"phase":4,"place":null,"since":null,"read_back":0,"compared":4,"total":4,"differences":{"subscribed_but_blocked":{"found":1,"repaired":0,"examples":["gid://shopify/Customer/7111647814898"]}},"stopped":null}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', '1f0e558240d7e2a0dbb12695fc02a96a', 2, 'gid://shopify/Customer/7347715792407', 2, '{"address":"1f0e558240d7e2a0dbb12695fc02a96a","contact_id":2,"customer_id":"gid://shopify/Customer/7347715792407","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"is_granted":true},"list_ids":[7],"written":{"FIRSTNAME":"f50dfe9e963cbc9f55b89211cdae836f","LASTNAME":"1503b96e583f5461cb71334dde103c7f","SMS":"43115f5b4479fe7d0b49b14378a04055"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', 'fa9e98377b0b0f1d1b46d6880226159a', 3, 'gid://shopify/Customer/7493613826138', 4, '{"address":"fa9e98377b0b0f1d1b46d6880226159a","contact_id":3,"customer_id":"gid://shopify/Customer/7493613826138","decided_at":"2026-06-15T13:01:01Z","email":{"block":"ours","blocked_at":"2026-06-15T13:01:01.632656Z"},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.224492Z"},"written":{"FIRSTNAME":"f50dfe9e963cbc9f55b89211cdae836f","LASTNAME":"1503b96e583f5461cb71334dde103c7f"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', 'f7cb58a938d1ed92a4bf3c8520266770', 1, 'gid://shopify/Customer/7111647814898', 3, '{"address":"f7cb58a938d1ed92a4bf3c8520266770","contact_id":1,"customer_id":"gid://shopify/Customer/7111647814898","decided_at":"2026-06-15T12:15:00Z","email":{"block":"foreign","is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.020410Z"},"list_ids":[7],"written":{"FIRSTNAME":"f50dfe9e963cbc9f55b89211cdae836f","LASTNAME":"1503b96e583f5461cb71334dde103c7f"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', 'ed869d3f7a7ef3f513f9149f65d25eed', NULL, 'gid://shopify/Customer/7291987702454', 1, '{"address":"ed869d3f7a7ef3f513f9149f65d25eed","customer_id":"gid://shopify/Customer/7291987702454","asked_at":"2026-06-15T13:16:02.857148Z","decided_at":"2026-06-15T13:16:02Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T13:16:02.857148Z"},"list_ids":[7],"written":{"FIRSTNAME":"f50dfe9e963cbc9f55b89211cdae836f","LASTNAME":"1503b96e583f5461cb71334dde103c7f"}}');
INSERT INTO public.tajo_cursors VALUES ('acme_orders', 'scheduled', '{"began_at":"2026-06-15T12:30:01Z","position":"2026-06-15T12:46:01Z","days":null,"scan":null}');
INSERT INTO public.tajo_cursors VALUES ('acme_contacts', 'scheduled', '{"began_at":null,"position":"2026-06-15T13:01:01Z","days":null,"scan":null}');
INSERT INTO public.tajo_cursors VALUES ('acme_contacts', 'withdrawals', '{"began_at":null,"position":"2026-06-15T13:01:01Z","days":null,"scan":null}');
INSERT INTO public.tajo_cursors VALUES ('acme_orders', 'manual', '{"began_at":null,"position":null,"days":["2026-01-01T00:00:00Z","2026-06-16T00:00:00Z"],"scan":{"since":"2026-01-01T00:00:00Z","until":"2026-06-16T00:00:00Z","began_at":"2026-06-15T13:01:02Z","expected":7,"seen":4,"unseen_newest":"gid://shopify/Order/7673953713694","page_cursor":"eyJsYXN0X2lkIjo3ODE5ODUxNzQ3NDI1LCJsYXN0X3ZhbHVlIjoxNzgwMDU2MDAwMDAwfQ==","settled_at":"2026-05-29T12:00:00Z","is_recheck":false}}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 1, 'f7cb58a938d1ed92a4bf3c8520266770', NULL, '{"contact_id":1,"address":"f7cb58a938d1ed92a4bf3c8520266770","created_at":"2026-06-15T12:15:01.122000Z","email_blocked":true,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"f50dfe9e963cbc9f55b89211cdae836f","LASTNAME":"1503b96e583f5461cb71334dde103c7f","EXT_ID":"63e65fde6fb0d6f2689aa00f58efdbbb"}}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 2, '1f0e558240d7e2a0dbb12695fc02a96a', '43115f5b4479fe7d0b49b14378a04055', '{"contact_id":2,"address":"1f0e558240d7e2a0dbb12695fc02a96a","created_at":"2026-06-15T12:15:01.224000Z","email_blocked":false,"sms_blocked":false,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"f50dfe9e963cbc9f55b89211cdae836f","LASTNAME":"1503b96e583f5461cb71334dde103c7f","SMS":"43115f5b4479fe7d0b49b14378a04055","EXT_ID":"835dd4cd40358862647cad0c1d7d1d1f"}}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 3, 'fa9e98377b0b0f1d1b46d6880226159a', NULL, '{"contact_id":3,"address":"fa9e98377b0b0f1d1b46d6880226159a","created_at":"2026-06-15T12:15:01.326000Z","email_blocked":true,"sms_blocked":true,"list_ids":[],"left_list_ids":[],"values":{"FIRSTNAME":"f50dfe9e963cbc9f55b89211cdae836f","LASTNAME":"1503b96e583f5461cb71334dde103c7f","EXT_ID":"2567d635a12e2830b71d0810ed024bdb"}}');
INSERT INTO public.tajo_hash_key VALUES ('a07ff217cc1c4bd49f6fff14be88eefe9f866eff1b95b8a7a407d37de1ec379e');
INSERT INTO public.tajo_identities VALUES ('98eda4dab5b0b2d3d813e2d656fe25d7', 'dd6eda34d13e0eb2', 1781528461.428574);
INSERT INTO public.tajo_leases VALUES ('acme_orders', 'available', 4, NULL, NULL, 1781528462.551025, NULL, 'manual batch 2');
INSERT INTO public.tajo_leases VALUES ('acme_contacts', 'available', 5, NULL, NULL, 1781529362.653066, NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('600df3da8a1178e93cc77b933f66e223', 'acme_contacts', 'gid://shopify/Customer/7111647814898', 'create', false, 1781525701.02041, 1781525701.122451);
INSERT INTO public.tajo_ledger VALUES ('e071d514e8835c52dd516abef857de2e', 'acme_contacts', 'gid://shopify/Customer/7347715792407', 'create', false, 1781525701.122451, 1781525701.224492);
INSERT INTO public.tajo_ledger VALUES ('e4a73de6beb4973a1648162ce6d38b5a', 'acme_contacts', 'gid://shopify/Customer/7493613826138', 'create', false, 1781525701.224492, 1781525701.326533);
INSERT INTO public.tajo_ledger VALUES ('44ee6385cb2609abae0cd3ff03bb267b', 'acme_contacts', 'gid://shopify/Customer/7729681803647', 'create', false, 1781525701.326533, 1781525701.428574);
INSERT INTO public.tajo_ledger VALUES ('853c9f0fd536f8c39ab380bd61faf4d7', 'acme_orders', 'gid://shopify/Order/7673953713694', 'send live', false, 1781527561.428574, 1781527561.428574);
INSERT INTO public.tajo_ledger VALUES ('e8ac82fea80837ea79ff0cd314d3477f', 'acme_contacts', 'gid://shopify/Customer/7493613826138', 'block', false, 1781528461.632656, 1781528461.734697);
INSERT INTO public.tajo_ledger VALUES ('ea7969de205cd8678c51a740fc32b51a', 'acme_contacts', 'address d474d08013fa', 'erase', true, 1781528462.448984, 1781528462.551025);
INSERT INTO public.tajo_ledger VALUES ('029e3ae68a384e65705a952e0b1a8b65', 'acme_orders', 'gid://shopify/Order/7965749781156', 'send history', false, 1781528462.653066, 1781528462.653066);
INSERT INTO public.tajo_ledger VALUES ('4e1216fb8731d2d02c928735df3d310c', 'acme_orders', 'gid://shopify/Order/7583783769916', 'send history', false, 1781528462.653066, 1781528462.653066);
INSERT INTO public.tajo_ledger VALUES ('6b901f0c0b23cff0ce75b08ae6bf2117', 'acme_orders', 'gid://shopify/Order/7201817758676', 'send history', false, 1781528462.653066, 1781528462.653066);
INSERT INTO public.tajo_ledger VALUES ('a68f20804e4ace191b8d0a71fdfb1d40', 'acme_orders', 'gid://shopify/Order/7819851747425', 'send history', false, 1781528462.653066, 1781528462.653066);
INSERT INTO public.tajo_ledger VALUES ('e3fd1bcbbb3e501f8f656e3f7cbfd823', 'acme_contacts', 'gid://shopify/Customer/7291987702454', 'create', false, 1781529362.857148, NULL);
INSERT INTO public.tajo_opt_outs VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7111647814898', 'email');
INSERT INTO public.tajo_paces VALUES ('98eda4dab5b0b2d3d813e2d656fe25d7', 'allowance', NULL, NULL);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'allowance', NULL, NULL);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'orders', 1781527561.632656, NULL);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'contacts', 1781529363.06123, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7347715792407', 1781524800, 1781525700, 'delivered', 'created', NULL, false, 'be6be2043241956b5e12f216a15a1cee', 'be6be2043241956b5e12f216a15a1cee', 1781525701.224492, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7673953713694', 1781526661, 1781527561, 'delivered', 'live', NULL, false, '8062e5349d6b9a54ecf7202501a46631', '8062e5349d6b9a54ecf7202501a46631', 1781527561.428574, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7493613826138', 1781527561, 1781528461, 'delivered', 'blocked', NULL, true, '74c3f3b4321375cdcc4afbfbccf400c4', '74c3f3b4321375cdcc4afbfbccf400c4', 1781528461.734697, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7111647814898', 1781524800, 1781528461, 'filtered', 'subscribed_but_blocked', NULL, false, 'e7fbc438ffe3039b50d2113df7c788bf', NULL, 1781525701.122451, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7729681803647', 1781524800, 1781525700, 'filtered', 'erased', NULL, false, '', NULL, 1781525701.428574, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7965749781156', 1779796800, 1781528462, 'delivered', 'accepted', NULL, false, 'f6303ddb78c373202e22939b503fab03', 'f6303ddb78c373202e22939b503fab03', 1781528462.653066, '2026-05-26T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12');
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7583783769916', 1779883200, 1781528462, 'delivered', 'accepted', NULL, false, 'a8e9a7a9f389f5a890751e79b23b63ea', 'a8e9a7a9f389f5a890751e79b23b63ea', 1781528462.653066, '2026-05-27T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12');
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7201817758676', 1779969600, 1781528462, 'delivered', 'accepted', NULL, false, 'b2b2d333e9fbafcc307152b117602213', 'b2b2d333e9fbafcc307152b117602213', 1781528462.653066, '2026-05-28T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12');
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7819851747425', 1780056000, 1781528462, 'delivered', 'accepted', NULL, false, '7f2a50a000cde83d3973b6098447b5f3', '7f2a50a000cde83d3973b6098447b5f3', 1781528462.653066, '2026-05-29T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12');
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7291987702454', 1781528462, 1781529362, 'pending', NULL, NULL, false, NULL, NULL, NULL, NULL);
INSERT INTO public.tajo_runs VALUES (8, 'run-6', 'acme_orders', 'manual', 'refused', 1781528462.551025, 1781528462.653066, 'budget_spent', 'The run used up its budget of requests or writes before it was done. Start it again to go on from there, or raise `budget` in tajo.yaml.', 4, 1, '{"read":4,"changed":4,"outcomes":{"delivered":4},"reasons":{"delivered: accepted":4},"withdrawals":0,"calls":{"shopify_reads":6,"brevo_reads":2,"brevo_writes":1},"writes":4,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":7,"witness_seen":4,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":"2026-05-29T12:00:00Z","days_asked":["2026-01-01","2026-06-15"],"days_read":["2026-01-01","2026-05-28"],"days_delivered":["2026-01-01","2026-05-28"]}');
INSERT INTO public.tajo_runs VALUES (4, 'run-4', 'acme_contacts', 'scheduled', 'succeeded', 1781528461.428574, 1781528461.734697, NULL, NULL, 1, 0, '{"read":1,"changed":1,"outcomes":{"delivered":1},"reasons":{"delivered: blocked":1},"withdrawals":0,"calls":{"shopify_reads":3,"brevo_reads":4,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:15:00Z","cursor_after":"2026-06-15T13:01:01Z","days_asked":["2026-06-15","2026-06-15"],"days_read":["2026-06-15","2026-06-15"],"days_delivered":["2026-06-15","2026-06-15"]}');
INSERT INTO public.tajo_runs VALUES (1, 'run-1', 'acme_contacts', 'scheduled', 'succeeded', 1781525700.510205, 1781525701.428574, NULL, NULL, 4, 0, '{"read":4,"changed":4,"outcomes":{"delivered":4},"reasons":{"delivered: created":4},"withdrawals":0,"calls":{"shopify_reads":3,"brevo_reads":6,"brevo_writes":4},"writes":4,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":4,"witness_seen":4,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:15:00Z","days_asked":["2026-01-01","2026-06-15"],"days_read":["2026-01-01","2026-06-15"],"days_delivered":["2026-01-01","2026-06-15"]}');
INSERT INTO public.tajo_runs VALUES (5, 'run-5', 'acme_contacts', 'upkeep', 'succeeded', 1781528461.734697, 1781528462.04082, NULL, NULL, 0, 0, '{"read":1,"changed":0,"outcomes":{"filtered":1},"reasons":{"filtered: subscribed_but_blocked":1},"withdrawals":0,"calls":{"shopify_reads":5,"brevo_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_asked":null,"days_read":null,"days_delivered":null}');
INSERT INTO public.tajo_runs VALUES (2, 'run-2', 'acme_orders', 'scheduled', 'succeeded', 1781526601.428574, 1781526601.428574, NULL, NULL, 0, 0, '{"read":0,"changed":0,"outcomes":{},"reasons":{},"withdrawals":0,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:30:01Z","days_asked":["2026-06-15","2026-06-15"],"days_read":null,"days_delivered":null}');
INSERT INTO public.tajo_runs VALUES (6, 'erase-39fe5d8e-d998-4580-9299-8e7640f15994', 'acme_contacts', 'upkeep', 'succeeded', 1781528462.142861, 1781528462.551025, NULL, NULL, 0, 0, '{"read":0,"changed":0,"outcomes":{},"reasons":{},"withdrawals":0,"calls":{"shopify_reads":1,"brevo_reads":3,"brevo_writes":1},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_asked":null,"days_read":null,"days_delivered":null}');
INSERT INTO public.tajo_runs VALUES (7, 'erase-39fe5d8e-d998-4580-9299-8e7640f15994', 'acme_orders', 'upkeep', 'succeeded', 1781528462.142861, 1781528462.551025, NULL, NULL, 0, 0, '{"read":0,"changed":0,"outcomes":{},"reasons":{},"withdrawals":0,"calls":{},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_asked":null,"days_read":null,"days_delivered":null}');
INSERT INTO public.tajo_runs VALUES (3, 'run-3', 'acme_orders', 'scheduled', 'succeeded', 1781527561.428574, 1781527561.428574, NULL, NULL, 1, 0, '{"read":1,"changed":1,"outcomes":{"delivered":1},"reasons":{"delivered: live":1},"withdrawals":0,"calls":{"shopify_reads":3,"brevo_reads":2,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:30:01Z","cursor_after":"2026-06-15T12:46:01Z","days_asked":["2026-06-15","2026-06-15"],"days_read":null,"days_delivered":null}');
INSERT INTO public.tajo_runs VALUES (9, 'run-7', 'acme_contacts', 'scheduled', 'failed', 1781529362.653066, 1781529362.959189, 'brevo_unreachable', 'Brevo did not answer (ReadTimeout). That was attempt 1 of 1. Check the network, and `base_url` in tajo.yaml.', 1, 1, '{"read":1,"changed":1,"outcomes":{"pending":1},"reasons":{},"withdrawals":0,"calls":{"shopify_reads":3,"brevo_reads":3,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"is_read_whole":true,"is_test_batch":false,"is_caught_up":false,"cursor_before":"2026-06-15T13:01:01Z","cursor_after":"2026-06-15T13:01:01Z","days_asked":["2026-06-15","2026-06-15"],"days_read":["2026-06-15","2026-06-15"],"days_delivered":null}');
INSERT INTO public.tajo_staging VALUES ('acme_contacts', 'run-7', 0, 1781529362.653066, 1, '{"nodes":[{"id":"gid://shopify/Customer/7291987702454","createdAt":"2026-06-15T13:01:02Z","updatedAt":"2026-06-15T13:01:02Z","firstName":"Ada","lastName":"Marlow","locale":"en","tags":[],"numberOfOrders":"0","amountSpent":{"amount":"0.0"},"defaultEmailAddress":{"emailAddress":"doubt@example.com","validFormat":true,"marketingState":"SUBSCRIBED","marketingOptInLevel":"SINGLE_OPT_IN"},"defaultPhoneNumber":null,"defaultAddress":null}],"read_at":"2026-06-15T13:16:02Z","page_cursor":null,"cursor_after":{"began_at":null,"position":"2026-06-15T13:16:02Z","days":null,"scan":null}}');
INSERT INTO public.tajo_syncs VALUES ('acme_contacts', '3b665425ba2b0c41', '{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}', '3b665425ba2b0c41', '{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}', 'gid://shopify/Shop/1', 'dd6eda34d13e0eb2', 1781524800.408164, 0, NULL, NULL);
INSERT INTO public.tajo_syncs VALUES ('acme_orders', 'b8be1869576df4eb', '{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "shop": "acme.myshopify.com"}', 'b8be1869576df4eb', '{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "shop": "acme.myshopify.com"}', 'gid://shopify/Shop/1', 'dd6eda34d13e0eb2', 1781524800.510205, 0, NULL, NULL);
INSERT INTO public.tajo_tombstones VALUES ('d474d08013fab0eb6c7bd81f65b97db7', 1781528462.142861);
INSERT INTO public.tajo_tombstones VALUES ('38720aa0b89fc60575946a3e0fe74b2f', 1781528462.142861);
SELECT pg_catalog.setval('public.tajo_allowance_id_seq', 7, true);
SELECT pg_catalog.setval('public.tajo_outbox_id_seq', 1, false);
SELECT pg_catalog.setval('public.tajo_runs_id_seq', 9, true);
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
