CREATE TABLE public.tajo_alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.tajo_allowance (
    id bigint NOT NULL,
    account_id text NOT NULL,
    at double precision NOT NULL,
    spender text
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
CREATE TABLE public.tajo_consents (
    account_id text NOT NULL,
    customer_id text NOT NULL,
    read_at double precision NOT NULL,
    email text,
    email_was text,
    email_changed_at double precision,
    sms text,
    sms_was text,
    sms_changed_at double precision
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
CREATE TABLE public.tajo_inbox (
    sync text NOT NULL,
    task text NOT NULL,
    record_id text NOT NULL,
    arrivals integer NOT NULL,
    received_at double precision NOT NULL,
    checked integer DEFAULT 0 NOT NULL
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
    done_at double precision,
    is_confirmed boolean DEFAULT false NOT NULL,
    payload_hash text,
    summary text,
    ended_at double precision
);
CREATE TABLE public.tajo_list_removals (
    account_id text NOT NULL,
    customer_id text NOT NULL,
    list_id bigint NOT NULL,
    cause text NOT NULL,
    contact_id bigint NOT NULL,
    noticed_at double precision NOT NULL,
    share_lost double precision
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
    claimed_until double precision,
    failed_at double precision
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
    stated_limit double precision,
    changed_at double precision
);
CREATE TABLE public.tajo_read_back (
    scope text NOT NULL,
    id text NOT NULL,
    content text NOT NULL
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
    receipt text,
    summary text,
    content_hash text,
    waiting_since double precision,
    counted_as text,
    part_of text,
    look_again_at double precision,
    fields text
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
    report text NOT NULL,
    staged text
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
    pause_reason text,
    paused_by text,
    settings json,
    proven_settings json,
    resumed_at double precision,
    schedule_off_at double precision
);
CREATE TABLE public.tajo_tombstones (
    hash text NOT NULL,
    erased_at double precision NOT NULL,
    erasure text,
    is_undone boolean DEFAULT false NOT NULL,
    was_email_blocked boolean DEFAULT false NOT NULL,
    was_sms_blocked boolean DEFAULT false NOT NULL,
    is_final boolean DEFAULT false NOT NULL
);
CREATE TABLE public.tajo_totals (
    sync text NOT NULL,
    pair text NOT NULL,
    day date NOT NULL,
    label text NOT NULL,
    records bigint NOT NULL,
    is_shown boolean NOT NULL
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
CREATE TABLE public.tajo_withdrawals (
    account_id text NOT NULL,
    customer_id text NOT NULL,
    sync text NOT NULL,
    email_at double precision,
    sms_at double precision,
    waiting_since double precision,
    refusal text,
    taken_over_at double precision
);
ALTER TABLE ONLY public.tajo_allowance ALTER COLUMN id SET DEFAULT nextval('public.tajo_allowance_id_seq'::regclass);
ALTER TABLE ONLY public.tajo_outbox ALTER COLUMN id SET DEFAULT nextval('public.tajo_outbox_id_seq'::regclass);
ALTER TABLE ONLY public.tajo_runs ALTER COLUMN id SET DEFAULT nextval('public.tajo_runs_id_seq'::regclass);
ALTER TABLE ONLY public.tajo_trail ALTER COLUMN id SET DEFAULT nextval('public.tajo_trail_id_seq'::regclass);
INSERT INTO public.tajo_alembic_version VALUES ('0007');
INSERT INTO public.tajo_allowance VALUES (1, '2f65e69959ddaf6c1f3de109bd64f328', 1781524800, 'contacts');
INSERT INTO public.tajo_allowance VALUES (4, 'dd6eda34d13e0eb2', 1781528402.04082, 'contacts');
INSERT INTO public.tajo_allowance VALUES (5, 'dd6eda34d13e0eb2', 1781529302.142861, 'orders');
INSERT INTO public.tajo_allowance VALUES (6, 'dd6eda34d13e0eb2', 1781529302.142861, 'orders');
INSERT INTO public.tajo_allowance VALUES (7, 'dd6eda34d13e0eb2', 1781531102.346943, 'orders');
INSERT INTO public.tajo_allowance VALUES (8, 'dd6eda34d13e0eb2', 1781531102.346943, 'orders');
INSERT INTO public.tajo_allowance VALUES (9, 'dd6eda34d13e0eb2', 1781531102.448984, 'orders');
INSERT INTO public.tajo_bookmarks VALUES ('account dd6eda34d13e0eb2', 'account', '{"adopted_at":null,"former_list_ids":[],"unknown_sends_before":null,"found_ahead_at":null}');
INSERT INTO public.tajo_bookmarks VALUES ('acme_orders', 'events switched on', '{"order_paid":"2026-06-15T12:00:00Z"}');
INSERT INTO public.tajo_bookmarks VALUES ('tajo.yaml', 'last valid', '{"shops":{"acme":{"domain":"acme.myshopify.com","access_token_env":"SHOPIFY_ACCESS_TOKEN","client_id_env":null,"client_secret_env":null,"webhook_secret_env":null,"base_url":null,"timeout_seconds":30.0}},"brevo_accounts":{"main":{"api_key_env":"BREVO_API_KEY","base_url":"https://api.brevo.com/v3","timeout_seconds":30.0,"requests_in_flight":1,"requests_per_second":null,"hourly_allowance":null}},"syncs":{"acme_contacts":{"kind":"contacts","shop":"acme","brevo_account":"main","start_date":"2026-01-01","require_double_opt_in":false,"interval_minutes":15,"retry_waits_seconds":[],"lease":{"ttl_seconds":900.0,"heartbeat_seconds":300.0},"budget":{"seconds":720.0,"requests":null,"writes":null},"read":{"page_size":250,"overlap_seconds":600.0,"recheck_seconds":10.0,"withdrawals_every_seconds":300.0},"health":{"pause_after_failures":5,"resume_after_outage":false,"freshness_hours":24.0,"freshness_minute":13,"zero_record_runs":null,"broken_after_rejections":20,"max_rejected_share":0.05,"min_volume_share":0.25,"max_consent_change_share":0.25},"sweep":{"every_hours":24.0,"max_vanished_share":0.1,"max_removed_share":0.25,"order_grace_seconds":300.0},"retention":{"done_keys_days":7,"staging_hours":24.0,"quiet_runs_days":null},"list_id":7,"lists":[],"exclude":[],"attributes":{"FIRSTNAME":"first_name","LASTNAME":"last_name","SMS":"phone"},"consent_conflict":"shopify","bulk":{"enabled":true,"min_contacts":1000,"lost_reply_seconds":600.0,"give_up_seconds":3600.0}},"acme_orders":{"kind":"orders","shop":"acme","brevo_account":"main","start_date":"2026-01-01","require_double_opt_in":false,"interval_minutes":60,"retry_waits_seconds":[60.0,120.0,240.0,480.0],"lease":{"ttl_seconds":900.0,"heartbeat_seconds":300.0},"budget":{"seconds":720.0,"requests":null,"writes":null},"read":{"page_size":250,"overlap_seconds":600.0,"recheck_seconds":10.0,"withdrawals_every_seconds":300.0},"health":{"pause_after_failures":5,"resume_after_outage":false,"freshness_hours":24.0,"freshness_minute":13,"zero_record_runs":null,"broken_after_rejections":20,"max_rejected_share":0.05,"min_volume_share":0.25,"max_consent_change_share":0.25},"sweep":{"every_hours":24.0,"max_vanished_share":0.1,"max_removed_share":0.25,"order_grace_seconds":300.0},"retention":{"done_keys_days":7,"staging_hours":24.0,"quiet_runs_days":null},"buyers":"consenting","exclude":[],"live_hours":24.0,"events":["paid"],"product_url":null}},"alerts":{"url_env":null,"heartbeat_url_env":null,"min_severity":"warning"}}');
INSERT INTO public.tajo_bookmarks VALUES ('acme_contacts', 'directory', '{"began_at":"2026-06-15T12:45:01.632656Z","offset":3,"finished_at":"2026-06-15T12:45:01.632656Z","changes_since":"2026-06-15T12:44:59.632656Z"}');
INSERT INTO public.tajo_bookmarks VALUES ('acme_contacts', 'sweep', '{"began_at":"2026-06-15T12:45:01.632656Z","touched_at":"2026-06-15T12:45:01.632656Z","finished_at":null,"is_repairing":true,"phase":3,"place":null,"since":null,"read_back":0,"compared":2,"total":2,"differences":{},"harmless":["rejected","waiting","subscribed_but_blocked","contact_deleted","removed_from_list","left_list","signed_up_in_brevo","held_back"],"stopped":null,"note":null}');
INSERT INTO public.tajo_consents VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7111647814898', 1781525700, 'given', NULL, NULL, 'absent', NULL, NULL);
INSERT INTO public.tajo_consents VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7729681803647', 1781525700, 'given', NULL, NULL, 'absent', NULL, NULL);
INSERT INTO public.tajo_consents VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7347715792407', 1781528402, 'given', NULL, NULL, 'absent', NULL, NULL);
INSERT INTO public.tajo_consents VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7493613826138', 1781528402, 'withdrawn', 'given', 1781528402, 'absent', NULL, NULL);
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', 'e83fd8b17c859a54f80772bbba1bf239', 3, 'gid://shopify/Customer/7729681803647', 2, '{"address":"e83fd8b17c859a54f80772bbba1bf239","contact_id":3,"customer_id":"gid://shopify/Customer/7729681803647","decided_at":"2026-06-15T12:15:00Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.122451Z","held_until":"2026-06-15T12:15:01.122451Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"6d878cacaa5400d1f75c09625f16aa22","LASTNAME":"7311c7ed2e68802d829099b83f5656ee"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', '5de21e6dad0947795cda3b6a48feb566', 1, 'gid://shopify/Customer/7111647814898', 3, '{"address":"5de21e6dad0947795cda3b6a48feb566","contact_id":1,"customer_id":"gid://shopify/Customer/7111647814898","decided_at":"2026-06-15T12:45:01Z","email":{"block":"ours","blocked_at":"2026-06-15T12:45:01.734697Z","is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.122451Z","held_until":"2026-06-15T12:15:01.122451Z"},"list_ids":[7],"may_be_ours":true,"written":{"FIRSTNAME":"6d878cacaa5400d1f75c09625f16aa22","LASTNAME":"7311c7ed2e68802d829099b83f5656ee"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', '6471da17cbcf4a2eba6fb562f6c81230', 2, 'gid://shopify/Customer/7493613826138', 5, '{"address":"6471da17cbcf4a2eba6fb562f6c81230","contact_id":2,"customer_id":"gid://shopify/Customer/7493613826138","decided_at":"2026-06-15T13:30:02Z","email":{"block":"ours","blocked_at":"2026-06-15T13:30:02.244902Z","is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.122451Z","held_until":"2026-06-15T12:15:01.122451Z"},"list_ids":[7],"may_be_ours":true,"written":{"FIRSTNAME":"6d878cacaa5400d1f75c09625f16aa22","LASTNAME":"7311c7ed2e68802d829099b83f5656ee"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', '8ad0ae12af438bdc9e9effd9d916fdc1', 4, 'gid://shopify/Customer/7347715792407', 2, '{"address":"8ad0ae12af438bdc9e9effd9d916fdc1","contact_id":4,"customer_id":"gid://shopify/Customer/7347715792407","is_released":true,"email":{"block":"ours","blocked_at":"2026-06-15T13:45:02.346943Z","held_until":"2026-06-15T13:45:02.346943Z"},"sms":{"block":"ours","blocked_at":"2026-06-15T13:45:02.346943Z","held_until":"2026-06-15T13:45:02.346943Z"},"may_be_ours":true}');
INSERT INTO public.tajo_cursors VALUES ('acme_contacts', 'scheduled', '{"began_at":null,"position":"2026-06-15T12:45:01Z","days":null,"scan":null}');
INSERT INTO public.tajo_cursors VALUES ('acme_contacts', 'withdrawals', '{"began_at":null,"position":"2026-06-15T13:30:02Z","days":null,"scan":null}');
INSERT INTO public.tajo_cursors VALUES ('acme_orders', 'scheduled', '{"began_at":"2026-06-15T12:30:01Z","position":"2026-06-15T13:45:02Z","days":null,"scan":null}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 1, '5de21e6dad0947795cda3b6a48feb566', NULL, '{"contact_id":1,"address":"5de21e6dad0947795cda3b6a48feb566","created_at":"2026-06-15T12:15:01.428000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"6d878cacaa5400d1f75c09625f16aa22","LASTNAME":"7311c7ed2e68802d829099b83f5656ee","EXT_ID":"822ade416f581824134425ea1fac5e7f"},"has_our_ext_id":true}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 2, '6471da17cbcf4a2eba6fb562f6c81230', NULL, '{"contact_id":2,"address":"6471da17cbcf4a2eba6fb562f6c81230","created_at":"2026-06-15T12:15:01.530000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"6d878cacaa5400d1f75c09625f16aa22","LASTNAME":"7311c7ed2e68802d829099b83f5656ee","EXT_ID":"2c5d114ae72c60ea3cd3996ea3f94a1e"},"has_our_ext_id":true}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 3, 'e83fd8b17c859a54f80772bbba1bf239', NULL, '{"contact_id":3,"address":"e83fd8b17c859a54f80772bbba1bf239","created_at":"2026-06-15T12:15:01.632000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"6d878cacaa5400d1f75c09625f16aa22","LASTNAME":"7311c7ed2e68802d829099b83f5656ee","EXT_ID":"c4ae3656e9e7bd3bc392a8687413e8f7"},"has_our_ext_id":true}');
INSERT INTO public.tajo_hash_key VALUES ('9918e34646df990342515889d7f6aaae7217d5d0603b15e229a2ae3840acd014');
INSERT INTO public.tajo_identities VALUES ('2f65e69959ddaf6c1f3de109bd64f328', 'dd6eda34d13e0eb2', 1781528402.04082);
INSERT INTO public.tajo_inbox VALUES ('acme_orders', 'read', 'gid://shopify/Order/7583783769916', 1, 1781531102.551025, 0);
INSERT INTO public.tajo_leases VALUES ('acme_contacts', 'available', 3, NULL, NULL, 1781527501.632656, NULL, NULL);
INSERT INTO public.tajo_leases VALUES ('acme_contacts:opt-outs', 'available', 3, NULL, NULL, 1781530202.244902, NULL, NULL);
INSERT INTO public.tajo_leases VALUES ('acme_orders', 'available', 3, NULL, NULL, 1781531102.346943, NULL, 'scheduled batch 1');
INSERT INTO public.tajo_ledger VALUES ('1c80409bc26784d382bd9c2fe485e4b9', 'acme_contacts', 'gid://shopify/Customer/7111647814898', 'create', false, 1781525701.326533, 1781525701.632656, true, '0db344b30128790083ff07579e1a380a', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('b1b6cb6cbd66e9b4e306151b19f704bc', 'acme_contacts', 'gid://shopify/Customer/7493613826138', 'create', false, 1781525701.326533, 1781525701.632656, true, 'ea9614e64a4586ff59cbb344fef8d93c', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('535276a579bd177939ed7b58909646d1', 'acme_contacts', 'gid://shopify/Customer/7729681803647', 'create', false, 1781525701.326533, 1781525701.632656, true, 'd1518454e7412d16f3a802cc4872832f', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('1136f81c3ef39eddc8e6c9f0c93000c2', 'acme_contacts', 'gid://shopify/Customer/7111647814898', 'block', false, 1781527501.938779, NULL, false, '6f3263bd11040acce4e0adf382fa50d2', NULL, 1781527502.04082);
INSERT INTO public.tajo_ledger VALUES ('536073be35cd83a10342615436cf0ba5', 'acme_contacts:opt-outs', 'gid://shopify/Customer/7493613826138', 'block', false, 1781530202.244902, NULL, false, 'e081dccead5671c9f6f01939dfd989cf', NULL, 1781530202.346943);
INSERT INTO public.tajo_ledger VALUES ('d69c2ff7369b6b57ebaa8521e4522d25', 'acme_orders', 'gid://shopify/Order/7965749781156', 'create buyer', false, 1781531102.346943, 1781531102.448984, false, 'fd865faf7f624083c3437393a1aeef5c', '2026-06-15T12:45:02Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T12:45:02Z', NULL);
INSERT INTO public.tajo_ledger VALUES ('585c5002f7fe4c439d35bcbcc0db9982', 'acme_orders', 'gid://shopify/Order/7965749781156', 'send live', false, 1781531102.448984, 1781531102.448984, true, 'fd865faf7f624083c3437393a1aeef5c', '2026-06-15T12:45:02Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T12:45:02Z', NULL);
INSERT INTO public.tajo_paces VALUES ('2f65e69959ddaf6c1f3de109bd64f328', 'allowance', NULL, NULL, NULL);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'allowance', NULL, NULL, NULL);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'events', NULL, NULL, NULL);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'orders', 1781531102.653066, NULL, 1781531102.448984);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'contacts', 1781531102.653066, NULL, 1781531102.448984);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7729681803647', 1781524800, 1781525700, 'delivered', 'created', NULL, false, 'd1518454e7412d16f3a802cc4872832f', 'd1518454e7412d16f3a802cc4872832f', 1781525701.632656, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7111647814898', 1781524800, 1781527501, 'pending', NULL, NULL, true, NULL, '', 1781525701.632656, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7493613826138', 1781524800, 1781525700, 'delivered', 'created', NULL, false, NULL, '', 1781525701.632656, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts:opt-outs', 'fcd724b1fe10', 'gid://shopify/Customer/7493613826138', 31536000, 1781530202, 'pending', NULL, NULL, true, NULL, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7965749781156', 1781527502, 1781531102, 'delivered', 'live', NULL, false, 'fd865faf7f624083c3437393a1aeef5c', 'fd865faf7f624083c3437393a1aeef5c', 1781531102.448984, NULL, '2026-06-15T12:45:02Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T12:45:02Z', 'a75d6eb88871bd26fd11c11ce54207c8', NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7965749781156#order_paid', 1781527502, 1781531102, 'pending', 'buyer_not_mailable', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 1781529302.244902, NULL, 'gid://shopify/Order/7965749781156', NULL, NULL);
INSERT INTO public.tajo_runs VALUES (5, 'run-4:opt-outs-47ba4efb', 'acme_contacts:opt-outs', 'opt_outs', 'succeeded', 1781527501.632656, 1781527501.632656, NULL, NULL, 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}', NULL);
INSERT INTO public.tajo_runs VALUES (1, 'run-1', 'acme_contacts', 'scheduled', 'succeeded', 1781525700.918369, 1781525701.632656, NULL, NULL, 3, 0, '{"read":3,"changed":3,"polled":0,"unannounced":0,"recent_changes":3,"worked":3,"outcomes":{"delivered":3},"reasons":{"delivered: created":3},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":5,"brevo_writes":3},"writes":3,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":3,"witness_seen":3,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:15:00Z","days_read":["2026-01-01","2026-06-15"],"days_delivered":["2026-01-01","2026-06-15"]}', '{"batches":1,"records":3,"is_whole":true,"is_test_batch":false,"days":["2026-01-01","2026-06-15"],"estimated_writes":3,"estimated_seconds":0.01}');
INSERT INTO public.tajo_runs VALUES (4, 'run-4', 'acme_contacts', 'upkeep', 'failed', 1781527501.632656, 1781527502.04082, 'brevo_unavailable', 'Brevo answered HTTP 503. That was attempt 1 of 1. If it lasts, see status.brevo.com.', 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":0,"opt_out_error":null,"calls":{"shopify_reads":7,"brevo_reads":4,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}', NULL);
INSERT INTO public.tajo_runs VALUES (2, 'run-2', 'acme_orders', 'scheduled', 'succeeded', 1781526601.632656, 1781526601.632656, NULL, NULL, 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:30:01Z","days_read":null,"days_delivered":null}', '{"batches":1,"records":0,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO public.tajo_runs VALUES (8, 'run-6', 'acme_orders', 'scheduled', 'succeeded', 1781529302.142861, 1781529302.244902, NULL, NULL, 0, 0, '{"read":2,"changed":1,"polled":1,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{"pending":2},"reasons":{"pending: buyer_not_mailable":2},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":4},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:30:01Z","cursor_after":"2026-06-15T13:15:02Z","days_read":null,"days_delivered":null}', '{"batches":1,"records":1,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":1,"estimated_seconds":0.2}');
INSERT INTO public.tajo_runs VALUES (3, 'run-3', 'acme_contacts', 'scheduled', 'succeeded', 1781527501.632656, 1781527501.632656, NULL, NULL, 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:15:00Z","cursor_after":"2026-06-15T12:45:01Z","days_read":["2026-06-15","2026-06-15"],"days_delivered":["2026-06-15","2026-06-15"]}', '{"batches":1,"records":0,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO public.tajo_runs VALUES (7, 'run-5:opt-outs-52e3bc21', 'acme_contacts:opt-outs', 'opt_outs', 'failed', 1781528402.04082, 1781528402.142861, 'brevo_unavailable', 'Brevo answered HTTP 503. That was attempt 1 of 1. If it lasts, see status.brevo.com.', 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":4,"brevo_reads":2,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}', NULL);
INSERT INTO public.tajo_runs VALUES (6, 'run-5', 'acme_contacts', 'scheduled', 'refused', 1781528402.04082, 1781528402.04082, 'rule_edited', 'The rule of acme_contacts has been edited since it was published. Run `tajo preview acme_contacts`, then `tajo publish acme_contacts`.', 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":1,"opt_out_error":"Brevo answered HTTP 503. That was attempt 1 of 1. If it lasts, see status.brevo.com.","calls":{},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}', NULL);
INSERT INTO public.tajo_runs VALUES (10, 'run-7:opt-outs-6ce5d4ce', 'acme_contacts:opt-outs', 'opt_outs', 'failed', 1781530202.244902, 1781530202.346943, 'brevo_unavailable', 'Brevo answered HTTP 503. That was attempt 1 of 1. If it lasts, see status.brevo.com.', 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":4,"brevo_reads":1,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}', NULL);
INSERT INTO public.tajo_runs VALUES (9, 'run-7', 'acme_contacts', 'scheduled', 'refused', 1781530202.244902, 1781530202.244902, 'rule_edited', 'The rule of acme_contacts has been edited since it was published. Run `tajo preview acme_contacts`, then `tajo publish acme_contacts`.', 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":1,"opt_out_error":"Brevo answered HTTP 503. That was attempt 1 of 1. If it lasts, see status.brevo.com.","calls":{},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}', NULL);
INSERT INTO public.tajo_runs VALUES (11, 'run-8', 'acme_orders', 'scheduled', 'succeeded', 1781531102.346943, 1781531102.551025, NULL, NULL, 1, 0, '{"read":2,"changed":0,"polled":0,"unannounced":0,"recent_changes":1,"worked":1,"outcomes":{"delivered":1,"pending":1},"reasons":{"delivered: live":1,"pending: buyer_not_mailable":1},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":4,"brevo_reads":5,"brevo_writes":2},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T13:15:02Z","cursor_after":"2026-06-15T13:45:02Z","days_read":null,"days_delivered":null}', '{"batches":1,"records":0,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO public.tajo_swept VALUES ('acme_contacts', 'gid://shopify/Customer/7493613826138', NULL, false);
INSERT INTO public.tajo_swept VALUES ('acme_contacts', 'gid://shopify/Customer/7729681803647', NULL, false);
INSERT INTO public.tajo_swept VALUES ('acme_contacts', 'gid://shopify/Customer/7111647814898', 'customer_gone', false);
INSERT INTO public.tajo_syncs VALUES ('acme_contacts', '3b665425ba2b0c41', '{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}', '3b665425ba2b0c41', '{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}', 'gid://shopify/Shop/1', 'dd6eda34d13e0eb2', 1781524800.612246, 0, NULL, NULL, NULL, '{"rule": {"kind": "contacts", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}', '{"rule": {"kind": "contacts", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}', NULL, NULL);
INSERT INTO public.tajo_syncs VALUES ('acme_orders', 'ffd59f0ed912d169', '{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "events": ["paid"], "shop": "acme.myshopify.com"}', 'ffd59f0ed912d169', '{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "events": ["paid"], "shop": "acme.myshopify.com"}', 'gid://shopify/Shop/1', 'dd6eda34d13e0eb2', 1781524800.816328, 0, NULL, NULL, NULL, '{"rule": {"kind": "orders", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 60, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}', '{"rule": {"kind": "orders", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 60, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}', NULL, NULL);
INSERT INTO public.tajo_totals VALUES ('acme_contacts', 'fcd724b1fe10', '2026-06-15', 'delivered', 3, false);
INSERT INTO public.tajo_totals VALUES ('acme_orders', 'fcd724b1fe10', '2026-06-15', 'delivered', 1, false);
INSERT INTO public.tajo_withdrawals VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7347715792407', 'acme_contacts', NULL, 1781528402, NULL, NULL, NULL);
INSERT INTO public.tajo_withdrawals VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7493613826138', 'acme_contacts', 1781530202, 1781530202, 1781528402.04082, NULL, NULL);
SELECT pg_catalog.setval('public.tajo_allowance_id_seq', 9, true);
SELECT pg_catalog.setval('public.tajo_outbox_id_seq', 1, false);
SELECT pg_catalog.setval('public.tajo_runs_id_seq', 11, true);
SELECT pg_catalog.setval('public.tajo_trail_id_seq', 1, false);
ALTER TABLE ONLY public.tajo_alembic_version
    ADD CONSTRAINT tajo_alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.tajo_allowance
    ADD CONSTRAINT tajo_allowance_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tajo_bookmarks
    ADD CONSTRAINT tajo_bookmarks_pkey PRIMARY KEY (scope, name);
ALTER TABLE ONLY public.tajo_conditions
    ADD CONSTRAINT tajo_conditions_pkey PRIMARY KEY (sync, name);
ALTER TABLE ONLY public.tajo_consents
    ADD CONSTRAINT tajo_consents_pkey PRIMARY KEY (account_id, customer_id);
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
ALTER TABLE ONLY public.tajo_inbox
    ADD CONSTRAINT tajo_inbox_pkey PRIMARY KEY (sync, task, record_id);
ALTER TABLE ONLY public.tajo_leases
    ADD CONSTRAINT tajo_leases_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.tajo_ledger
    ADD CONSTRAINT tajo_ledger_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.tajo_list_removals
    ADD CONSTRAINT tajo_list_removals_pkey PRIMARY KEY (account_id, customer_id, list_id);
ALTER TABLE ONLY public.tajo_opt_outs
    ADD CONSTRAINT tajo_opt_outs_pkey PRIMARY KEY (account_id, customer_id, channel);
ALTER TABLE ONLY public.tajo_outbox
    ADD CONSTRAINT tajo_outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tajo_paces
    ADD CONSTRAINT tajo_paces_pkey PRIMARY KEY (account_id, bucket);
ALTER TABLE ONLY public.tajo_read_back
    ADD CONSTRAINT tajo_read_back_pkey PRIMARY KEY (scope, id);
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
ALTER TABLE ONLY public.tajo_totals
    ADD CONSTRAINT tajo_totals_pkey PRIMARY KEY (sync, pair, day, label);
ALTER TABLE ONLY public.tajo_trail
    ADD CONSTRAINT tajo_trail_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tajo_withdrawals
    ADD CONSTRAINT tajo_withdrawals_pkey PRIMARY KEY (account_id, customer_id, sync);
CREATE INDEX ix_tajo_allowance_account_id ON public.tajo_allowance USING btree (account_id);
CREATE INDEX ix_tajo_contacts_contact_id_account_id ON public.tajo_contacts USING btree (contact_id, account_id);
CREATE INDEX ix_tajo_contacts_customer_id_account_id ON public.tajo_contacts USING btree (customer_id, account_id);
CREATE INDEX ix_tajo_directory_address_scope ON public.tajo_directory USING btree (address, scope);
CREATE INDEX ix_tajo_directory_number_scope ON public.tajo_directory USING btree (number, scope);
CREATE INDEX ix_tajo_ledger_sync_done_at_record_id ON public.tajo_ledger USING btree (sync, done_at, record_id);
CREATE INDEX ix_tajo_records_sync_look_again_at ON public.tajo_records USING btree (sync, look_again_at) WHERE (look_again_at IS NOT NULL);
CREATE INDEX ix_tajo_records_sync_part_of ON public.tajo_records USING btree (sync, part_of) WHERE (part_of IS NOT NULL);
CREATE INDEX ix_tajo_records_sync_waiting_since ON public.tajo_records USING btree (sync, waiting_since) WHERE (waiting_since IS NOT NULL);
CREATE UNIQUE INDEX ix_tajo_runs_run_id_sync ON public.tajo_runs USING btree (run_id, sync);
CREATE INDEX ix_tajo_runs_sync_id ON public.tajo_runs USING btree (sync, id);
CREATE INDEX ix_tajo_trail_lease ON public.tajo_trail USING btree (lease);
CREATE INDEX ix_tajo_withdrawals_sync_waiting_since ON public.tajo_withdrawals USING btree (sync, waiting_since);
