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
INSERT INTO public.tajo_allowance VALUES (1, '291a5be242bed2c41086e0a26b4637fa', 1781524800, 'contacts');
INSERT INTO public.tajo_allowance VALUES (12, 'dd6eda34d13e0eb2', 1781532074.183678, 'checkouts');
INSERT INTO public.tajo_allowance VALUES (13, 'dd6eda34d13e0eb2', 1781532074.183678, 'checkouts');
INSERT INTO public.tajo_allowance VALUES (14, 'dd6eda34d13e0eb2', 1781532974.897965, 'orders');
INSERT INTO public.tajo_allowance VALUES (15, 'dd6eda34d13e0eb2', 1781532975.000006, 'orders');
INSERT INTO public.tajo_allowance VALUES (16, 'dd6eda34d13e0eb2', 1781532975.000006, 'orders');
INSERT INTO public.tajo_allowance VALUES (17, 'dd6eda34d13e0eb2', 1781532975.000006, 'products');
INSERT INTO public.tajo_allowance VALUES (18, 'dd6eda34d13e0eb2', 1781532975.000006, 'products');
INSERT INTO public.tajo_allowance VALUES (19, 'dd6eda34d13e0eb2', 1781533875.000006, 'orders');
INSERT INTO public.tajo_allowance VALUES (20, 'dd6eda34d13e0eb2', 1781533875.000006, 'orders');
INSERT INTO public.tajo_allowance VALUES (21, 'dd6eda34d13e0eb2', 1781533875.000006, 'orders');
INSERT INTO public.tajo_bookmarks VALUES ('acme_orders', 'events switched on', '{"order_paid":"2026-06-15T12:00:00Z","order_fulfilled":"2026-06-15T12:00:00Z","order_delivered":"2026-06-15T12:00:00Z","order_refunded":"2026-06-15T12:00:00Z","order_cancelled":"2026-06-15T12:00:00Z"}');
INSERT INTO public.tajo_bookmarks VALUES ('account dd6eda34d13e0eb2', 'account', '{"adopted_at":null,"former_list_ids":[],"unknown_sends_before":null,"found_ahead_at":null}');
INSERT INTO public.tajo_bookmarks VALUES ('tajo.yaml', 'last valid', '{"shops":{"acme":{"domain":"acme.myshopify.com","access_token_env":"SHOPIFY_ACCESS_TOKEN","client_id_env":null,"client_secret_env":null,"webhook_secret_env":null,"base_url":null,"timeout_seconds":30.0}},"brevo_accounts":{"main":{"api_key_env":"BREVO_API_KEY","base_url":"https://api.brevo.com/v3","timeout_seconds":30.0,"requests_in_flight":1,"requests_per_second":null,"hourly_allowance":null}},"syncs":{"acme_checkouts":{"kind":"checkouts","shop":"acme","brevo_account":"main","start_date":"2026-01-01","require_double_opt_in":false,"interval_minutes":15,"retry_waits_seconds":[60.0,120.0,240.0,480.0],"lease":{"ttl_seconds":900.0,"heartbeat_seconds":300.0},"budget":{"seconds":720.0,"requests":null,"writes":null},"read":{"page_size":250,"overlap_seconds":600.0,"recheck_seconds":10.0,"withdrawals_every_seconds":300.0},"health":{"pause_after_failures":5,"resume_after_outage":false,"freshness_hours":24.0,"freshness_minute":13,"zero_record_runs":null,"broken_after_rejections":20,"max_rejected_share":0.05,"min_volume_share":0.25,"max_consent_change_share":0.25},"sweep":{"every_hours":24.0,"max_vanished_share":0.1,"max_removed_share":0.25,"order_grace_seconds":300.0},"retention":{"done_keys_days":7,"staging_hours":24.0,"quiet_runs_days":null},"abandoned_after_minutes":60,"live_hours":24.0,"exclude":[],"product_url":null},"acme_contacts":{"kind":"contacts","shop":"acme","brevo_account":"main","start_date":"2026-01-01","require_double_opt_in":false,"interval_minutes":15,"retry_waits_seconds":[60.0,120.0,240.0,480.0],"lease":{"ttl_seconds":900.0,"heartbeat_seconds":300.0},"budget":{"seconds":720.0,"requests":null,"writes":null},"read":{"page_size":250,"overlap_seconds":600.0,"recheck_seconds":10.0,"withdrawals_every_seconds":300.0},"health":{"pause_after_failures":5,"resume_after_outage":false,"freshness_hours":24.0,"freshness_minute":13,"zero_record_runs":null,"broken_after_rejections":20,"max_rejected_share":0.05,"min_volume_share":0.25,"max_consent_change_share":0.25},"sweep":{"every_hours":24.0,"max_vanished_share":0.1,"max_removed_share":0.25,"order_grace_seconds":300.0},"retention":{"done_keys_days":7,"staging_hours":24.0,"quiet_runs_days":null},"list_id":7,"lists":[],"exclude":[],"attributes":{"FIRSTNAME":"first_name","LASTNAME":"last_name","SMS":"phone"},"consent_conflict":"shopify","bulk":{"enabled":true,"min_contacts":1000,"lost_reply_seconds":600.0,"give_up_seconds":3600.0}},"acme_orders":{"kind":"orders","shop":"acme","brevo_account":"main","start_date":"2026-01-01","require_double_opt_in":false,"interval_minutes":15,"retry_waits_seconds":[60.0,120.0,240.0,480.0],"lease":{"ttl_seconds":900.0,"heartbeat_seconds":300.0},"budget":{"seconds":720.0,"requests":null,"writes":null},"read":{"page_size":250,"overlap_seconds":600.0,"recheck_seconds":10.0,"withdrawals_every_seconds":300.0},"health":{"pause_after_failures":5,"resume_after_outage":false,"freshness_hours":24.0,"freshness_minute":13,"zero_record_runs":null,"broken_after_rejections":20,"max_rejected_share":0.05,"min_volume_share":0.25,"max_consent_change_share":0.25},"sweep":{"every_hours":24.0,"max_vanished_share":0.1,"max_removed_share":0.25,"order_grace_seconds":300.0},"retention":{"done_keys_days":7,"staging_hours":24.0,"quiet_runs_days":null},"buyers":"consenting","exclude":[],"live_hours":24.0,"events":["paid","fulfilled","delivered","refunded","cancelled"],"product_url":null},"acme_products":{"kind":"products","shop":"acme","brevo_account":"main","start_date":"2026-01-01","require_double_opt_in":false,"interval_minutes":15,"retry_waits_seconds":[60.0,120.0,240.0,480.0],"lease":{"ttl_seconds":900.0,"heartbeat_seconds":300.0},"budget":{"seconds":720.0,"requests":null,"writes":null},"read":{"page_size":250,"overlap_seconds":600.0,"recheck_seconds":10.0,"withdrawals_every_seconds":300.0},"health":{"pause_after_failures":5,"resume_after_outage":false,"freshness_hours":24.0,"freshness_minute":13,"zero_record_runs":null,"broken_after_rejections":20,"max_rejected_share":0.05,"min_volume_share":0.25,"max_consent_change_share":0.25},"sweep":{"every_hours":24.0,"max_vanished_share":0.1,"max_removed_share":0.25,"order_grace_seconds":300.0},"retention":{"done_keys_days":7,"staging_hours":24.0,"quiet_runs_days":null},"product_url":null,"collection_url":null}},"alerts":{"url_env":null,"heartbeat_url_env":null,"min_severity":"warning"}}');
INSERT INTO public.tajo_bookmarks VALUES ('acme_contacts', 'directory', '{"began_at":"2026-06-15T14:16:14.183678Z","offset":8,"finished_at":"2026-06-15T14:16:14.183678Z","changes_since":"2026-06-15T14:16:12.183678Z"}');
INSERT INTO public.tajo_bookmarks VALUES ('acme_contacts', 'sweep', '{"began_at":"2026-06-15T14:16:14.183678Z","touched_at":"2026-06-15T14:16:14.387760Z","finished_at":"2026-06-15T14:16:14.387760Z","is_repairing":true,"phase":4,"place":null,"since":null,"read_back":0,"compared":8,"total":8,"differences":{"subscribed_but_blocked":{"found":1,"repaired":0,"examples":["gid://shopify/Customer/7326429556279"]}},"harmless":["rejected","waiting","subscribed_but_blocked","contact_deleted","removed_from_list","left_list","signed_up_in_brevo","held_back"],"stopped":null,"note":null}');
INSERT INTO public.tajo_bookmarks VALUES ('acme_contacts', 'last_sweep', '{"began_at":"2026-06-15T14:16:14.183678Z","touched_at":"2026-06-15T14:16:14.387760Z","finished_at":"2026-06-15T14:16:14.387760Z","is_repairing":true,"phase":4,"place":null,"since":null,"read_back":0,"compared":8,"total":8,"differences":{"subscribed_but_blocked":{"found":1,"repaired":0,"examples":["gid://shopify/Customer/7326429556279"]}},"harmless":["rejected","waiting","subscribed_but_blocked","contact_deleted","removed_from_list","left_list","signed_up_in_brevo","held_back"],"stopped":null,"note":null}');
INSERT INTO public.tajo_bookmarks VALUES ('acme_products', 'sweep', '{"began_at":"2026-06-15T14:16:15.000006Z","touched_at":"2026-06-15T14:16:15.000006Z","finished_at":null,"is_repairing":true,"phase":4,"place":"eyJsYXN0X2lkIjoxMDAyLCJsYXN0X3ZhbHVlIjoxMDAyfQ==","since":null,"read_back":25,"compared":2,"total":8,"differences":{},"harmless":["rejected","waiting","not_kept"],"stopped":null,"note":null}');
INSERT INTO public.tajo_consents VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7090361578770', 1781525701, 'given', NULL, NULL, 'absent', NULL, NULL);
INSERT INTO public.tajo_consents VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7180531522548', 1781525701, 'given', NULL, NULL, 'absent', NULL, NULL);
INSERT INTO public.tajo_consents VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7326429556279', 1781525701, 'given', NULL, NULL, 'absent', NULL, NULL);
INSERT INTO public.tajo_consents VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7472327590010', 1781525701, 'given', NULL, NULL, 'absent', NULL, NULL);
INSERT INTO public.tajo_consents VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7562497533788', 1781525701, 'given', NULL, NULL, 'absent', NULL, NULL);
INSERT INTO public.tajo_consents VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7854293601250', 1781525701, 'given', NULL, NULL, 'absent', NULL, NULL);
INSERT INTO public.tajo_consents VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7944463545028', 1781525701, 'given', NULL, NULL, 'absent', NULL, NULL);
INSERT INTO public.tajo_consents VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7708395567519', 1781529373, 'withdrawn', 'given', 1781529373, 'absent', NULL, NULL);
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', '9c0045ea7ab3170f741bc551b09d3dfd', 1, 'gid://shopify/Customer/7090361578770', 2, '{"address":"9c0045ea7ab3170f741bc551b09d3dfd","contact_id":1,"customer_id":"gid://shopify/Customer/7090361578770","decided_at":"2026-06-15T12:15:01Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', '1f035bba911ce3362f40b12f0caee683', 2, 'gid://shopify/Customer/7180531522548', 2, '{"address":"1f035bba911ce3362f40b12f0caee683","contact_id":2,"customer_id":"gid://shopify/Customer/7180531522548","decided_at":"2026-06-15T12:15:01Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', 'bd1996073b27600395aef0a327280041', 4, 'gid://shopify/Customer/7472327590010', 2, '{"address":"bd1996073b27600395aef0a327280041","contact_id":4,"customer_id":"gid://shopify/Customer/7472327590010","decided_at":"2026-06-15T12:15:01Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', 'd741f91dd74f676c7379263a34e2006c', 5, 'gid://shopify/Customer/7562497533788', 2, '{"address":"d741f91dd74f676c7379263a34e2006c","contact_id":5,"customer_id":"gid://shopify/Customer/7562497533788","decided_at":"2026-06-15T12:15:01Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', '2a9d994f63333ab2a9d7361c0082e79b', 6, 'gid://shopify/Customer/7708395567519', 4, '{"address":"2a9d994f63333ab2a9d7361c0082e79b","contact_id":6,"customer_id":"gid://shopify/Customer/7708395567519","decided_at":"2026-06-15T13:16:13Z","email":{"block":"ours","blocked_at":"2026-06-15T13:16:13.673473Z","held_until":"2026-06-15T13:16:13.673473Z"},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"may_be_ours":true,"written":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', '56e7fd850c3035f27e948905c8a433db', 3, 'gid://shopify/Customer/7326429556279', 3, '{"address":"56e7fd850c3035f27e948905c8a433db","contact_id":3,"customer_id":"gid://shopify/Customer/7326429556279","decided_at":"2026-06-15T12:15:01Z","email":{"block":"foreign","is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a"}}');
INSERT INTO public.tajo_contacts VALUES ('dd6eda34d13e0eb2', 'b02e9f846c26a73855e1292ba66da7ef', 7, 'gid://shopify/Customer/7854293601250', 2, '{"address":"b02e9f846c26a73855e1292ba66da7ef","contact_id":7,"customer_id":"gid://shopify/Customer/7854293601250","decided_at":"2026-06-15T12:15:01Z","email":{"is_granted":true},"sms":{"block":"ours","blocked_at":"2026-06-15T12:15:01.938779Z","held_until":"2026-06-15T12:15:01.938779Z"},"list_ids":[7],"member_of":[7],"may_be_ours":true,"written":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a"}}');
INSERT INTO public.tajo_cursors VALUES ('acme_contacts', 'scheduled', '{"began_at":null,"position":"2026-06-15T13:16:13Z","days":null,"scan":null}');
INSERT INTO public.tajo_cursors VALUES ('acme_orders', 'scheduled', '{"began_at":"2026-06-15T12:45:13Z","position":"2026-06-15T13:31:13Z","days":null,"scan":null}');
INSERT INTO public.tajo_cursors VALUES ('acme_products', 'scheduled', '{"began_at":null,"position":"2026-06-15T13:46:14Z","days":null,"scan":null}');
INSERT INTO public.tajo_cursors VALUES ('acme_contacts', 'withdrawals', '{"began_at":null,"position":"2026-06-15T14:16:14Z","days":null,"scan":null}');
INSERT INTO public.tajo_cursors VALUES ('acme_orders', 'manual', '{"began_at":null,"position":null,"days":["2026-01-01T00:00:00Z","2026-06-16T00:00:00Z"],"scan":{"since":"2026-01-01T00:00:00Z","until":"2026-06-16T00:00:00Z","began_at":"2026-06-15T14:16:14Z","expected":7,"seen":4,"seen_beyond":0,"unseen_newest":"gid://shopify/Order/7506769443835","page_cursor":"eyJsYXN0X2lkIjo3NjUyNjY3NDc3NTY2LCJsYXN0X3ZhbHVlIjoxNzgwMDU2MDAwMDAwfQ==","settled_at":"2026-05-29T12:00:00Z","is_recheck":false}}');
INSERT INTO public.tajo_cursors VALUES ('acme_checkouts', 'scheduled', '{"began_at":"2026-06-15T13:00:13Z","position":"2026-06-15T14:46:15Z","days":null,"scan":null}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 1, '9c0045ea7ab3170f741bc551b09d3dfd', NULL, '{"contact_id":1,"address":"9c0045ea7ab3170f741bc551b09d3dfd","created_at":"2026-06-15T12:15:02.244000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a","EXT_ID":"fb2196d465bf2b932c6f76b345140edd"},"has_our_ext_id":true}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 2, '1f035bba911ce3362f40b12f0caee683', NULL, '{"contact_id":2,"address":"1f035bba911ce3362f40b12f0caee683","created_at":"2026-06-15T12:15:02.346000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a","EXT_ID":"06e4a9aefe1fa06eed82a37ba90c42af"},"has_our_ext_id":true}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 3, '56e7fd850c3035f27e948905c8a433db', NULL, '{"contact_id":3,"address":"56e7fd850c3035f27e948905c8a433db","created_at":"2026-06-15T12:15:02.448000Z","email_blocked":true,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a","EXT_ID":"cb30b46c2ba45279f4b5c95c694b7627"},"has_our_ext_id":true}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 4, 'bd1996073b27600395aef0a327280041', NULL, '{"contact_id":4,"address":"bd1996073b27600395aef0a327280041","created_at":"2026-06-15T12:15:02.551000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a","EXT_ID":"b8301f3a544f791ffee8c39c9055354b"},"has_our_ext_id":true}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 5, 'd741f91dd74f676c7379263a34e2006c', NULL, '{"contact_id":5,"address":"d741f91dd74f676c7379263a34e2006c","created_at":"2026-06-15T12:15:02.653000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a","EXT_ID":"8783963033cd2816640ffe1c73814249"},"has_our_ext_id":true}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 6, '2a9d994f63333ab2a9d7361c0082e79b', NULL, '{"contact_id":6,"address":"2a9d994f63333ab2a9d7361c0082e79b","created_at":"2026-06-15T12:15:02.755000Z","email_blocked":true,"sms_blocked":true,"list_ids":[],"left_list_ids":[],"values":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a","EXT_ID":"eb4942eba71e637192c37a92457b3a1c"},"has_our_ext_id":true}');
INSERT INTO public.tajo_directory VALUES ('acme_contacts', 7, 'b02e9f846c26a73855e1292ba66da7ef', NULL, '{"contact_id":7,"address":"b02e9f846c26a73855e1292ba66da7ef","created_at":"2026-06-15T12:15:02.857000Z","email_blocked":false,"sms_blocked":true,"list_ids":[7],"left_list_ids":[],"values":{"FIRSTNAME":"03a1e02866762b8f9c860c7fe91e553a","LASTNAME":"afd1929e922f71f1329a38213f13b68a","EXT_ID":"b3befe045e7d7312c6999ed327742bfa"},"has_our_ext_id":true}');
INSERT INTO public.tajo_hash_key VALUES ('b056d759c537063f68b9e99bc8acdcd682e57c58dc72e125669990c447c0335e');
INSERT INTO public.tajo_identities VALUES ('291a5be242bed2c41086e0a26b4637fa', 'dd6eda34d13e0eb2', 1781532074.183678);
INSERT INTO public.tajo_inbox VALUES ('acme_contacts', 'read', 'gid://shopify/Customer/7180531522548', 1, 1781534775.102047, 0);
INSERT INTO public.tajo_inbox VALUES ('acme_contacts', 'erase', 'gid://shopify/Customer/7562497533788', 1, 1781534775.102047, 0);
INSERT INTO public.tajo_leases VALUES ('acme_contacts:opt-outs', 'available', 1, NULL, NULL, 1781532974.285719, NULL, NULL);
INSERT INTO public.tajo_leases VALUES ('acme_contacts', 'available', 4, NULL, NULL, 1781532974.489801, NULL, NULL);
INSERT INTO public.tajo_leases VALUES ('acme_products', 'available', 3, NULL, NULL, 1781532975.000006, NULL, NULL);
INSERT INTO public.tajo_leases VALUES ('acme_orders', 'available', 5, NULL, NULL, 1781533875.000006, NULL, NULL);
INSERT INTO public.tajo_leases VALUES ('acme_checkouts', 'available', 5, NULL, NULL, 1781534775.102047, NULL, 'scheduled batch 1');
INSERT INTO public.tajo_ledger VALUES ('eb9a8f37461b4e82a1640211a129ff67', 'acme_contacts', 'gid://shopify/Customer/7090361578770', 'create', false, 1781525702.142861, 1781525702.959189, true, 'df8dec6cb9250241ea90774f00e1c98a', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('0b9da750dfdb2320f4db02c1dd38c5a0', 'acme_contacts', 'gid://shopify/Customer/7180531522548', 'create', false, 1781525702.142861, 1781525702.959189, true, '1c8e76c0d86ac13b41b675369a1db9e4', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('4dabac70e24c254c1efd359481f2d16b', 'acme_contacts', 'gid://shopify/Customer/7326429556279', 'create', false, 1781525702.142861, 1781525702.959189, true, 'e7fbc438ffe3039b50d2113df7c788bf', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('27b4a033047deff3d90d277111e798cc', 'acme_contacts', 'gid://shopify/Customer/7472327590010', 'create', false, 1781525702.142861, 1781525702.959189, true, 'ba6ea0d84dbb64b039105b4158536fce', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('e8273ce9ef1e021d13ed6f50d1c1add4', 'acme_contacts', 'gid://shopify/Customer/7562497533788', 'create', false, 1781525702.142861, 1781525702.959189, true, '9e179757f4e22cb3734228ad14978649', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('0ac98108f224155ef32d42f440945a5e', 'acme_contacts', 'gid://shopify/Customer/7708395567519', 'create', false, 1781525702.142861, 1781525702.959189, true, '48b0fa3f602e8e4673fc4b9442aa53f7', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('d15a1746c81a1c8ef71e23a4b221d53d', 'acme_contacts', 'gid://shopify/Customer/7854293601250', 'create', false, 1781525702.142861, 1781525702.959189, true, 'd1518454e7412d16f3a802cc4872832f', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('a7fbfd66d04beec098b18af242dbce2c', 'acme_contacts', 'gid://shopify/Customer/7944463545028', 'create', false, 1781525702.142861, 1781525702.959189, true, 'bd14ccbae41a678e0b69c5e29c146b08', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('a201e1c8dc774a44fd766f7377926648', 'acme_products', 'gid://shopify/Collection/7111647814898', 'send categories', false, 1781526602.959189, 1781526602.959189, true, '42d9ce5baf73fff8c32ec5606868909a', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('a44a9fb96680e0f0a387ab7d4b69efdc', 'acme_products', 'gid://shopify/Collection/7347715792407', 'send categories', false, 1781526602.959189, 1781526602.959189, true, '13ac535abbdcbea833e41958ded96a68', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('177f0e3560c59ed3db7a9bb6d853f82c', 'acme_products', 'gid://shopify/Collection/7729681803647', 'send categories', false, 1781526602.959189, 1781526602.959189, true, '57cdfb48b1434617077154478eb4ab23', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('43da78c2c2ce6663b97617d0f27daa50', 'acme_products', 'gid://shopify/Product/1004', 'send product', false, 1781526602.959189, 1781526606.530617, true, 'f5e041335712b0d87bd581246f3065d0', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('b659e8bb71eb8ee3ee26392b68785053', 'acme_products', 'gid://shopify/Product/1006', 'send product', false, 1781526602.959189, 1781526606.530617, true, '00eb2e782f7b7bd187842fcd477e7974', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('25ed8f6daebc46dc1de0c6e637b8ae8d', 'acme_products', 'gid://shopify/Product/1002', 'send product', false, 1781526602.959189, 1781526606.530617, true, '1273322f0abe8f247a7e90ffeda1d587', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('453be61294978ba26ca7707ca67504ea', 'acme_products', 'gid://shopify/Product/1005', 'send product', false, 1781526602.959189, 1781526606.530617, true, 'be9f1d17adbbba0a6709afbcca7f81e2', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('eff10b78c2c7e4dfaab140eba96299eb', 'acme_products', 'gid://shopify/Product/1001', 'send product', false, 1781526602.959189, 1781526606.530617, true, '70006dacf8ba401838e741c251d6101d', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('21ff5410ab013a5320238d3ab30412b7', 'acme_products', 'gid://shopify/Product/1003', 'send product', false, 1781526602.959189, 1781526606.530617, true, '5e55423c25db6e2d6b4bb2ba448dff44', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('103d47e99a6bfcd535742ec8650486fa', 'acme_products', 'gid://shopify/Product/7382157646232', 'send product', false, 1781526602.959189, 1781526606.530617, true, 'c479a776f12dcf80f4c41a3a3d236d87', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('c5dfa7cd32794610f509fbb4c7e87027', 'acme_products', 'gid://shopify/Product/7618225623741', 'send product', false, 1781526602.959189, 1781526606.530617, true, 'a52e569b2779cf3834c08993546aba1d', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('bfda9cea877a80f61bd28c86f49cf274', 'acme_products', 'gid://shopify/Product/1004#variant-2004', 'send product', false, 1781526606.530617, 1781526613.673473, true, 'c46fae839fb9bf52ed32a11cf5522c90', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('4c6468b19e60bf23656b558633c201af', 'acme_products', 'gid://shopify/Product/1006#variant-2006', 'send product', false, 1781526606.530617, 1781526613.673473, true, 'd92ee24f9c3044d08d9fc9f0cab8baee', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('cbeca0aa1b07846d44de59b27b8e28f8', 'acme_products', 'gid://shopify/Product/1006#variant-7146089668723', 'send product', false, 1781526606.530617, 1781526613.673473, true, '06d14e0b939098375c7863b64e7b02a1', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('023e04ed7b5aed30da6945dc6ba47ef9', 'acme_products', 'gid://shopify/Product/1006#variant-7764123657472', 'send product', false, 1781526606.530617, 1781526613.673473, true, '8d846d87a0d45c53ce6ae3f0209e1168', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('0542c6d211551b1c1b493a6445178865', 'acme_products', 'gid://shopify/Product/1002#variant-2002', 'send product', false, 1781526606.530617, 1781526613.673473, true, 'e36f651fd310ac40218abd98a5d46907', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('e8b8937675a5ca9cbf64b67d0eb7b0fc', 'acme_products', 'gid://shopify/Product/1002#variant-7201817758676', 'send product', false, 1781526606.530617, 1781526613.673473, true, 'e52b8c0c26f20c3434f8812999e84cea', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('296276e87b43b93994b201fad3e8b50a', 'acme_products', 'gid://shopify/Product/1005#variant-2005', 'send product', false, 1781526606.530617, 1781526613.673473, true, '171b956dce13337244a5c01810d7f51d', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('a72bdbd4d3786fa3ecbef6ab2acfa6ea', 'acme_products', 'gid://shopify/Product/1005#variant-7910021691203', 'send product', false, 1781526606.530617, 1781526613.673473, true, '270c7eaa4788004f60f9a9c9820b74a2', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('c3d66365335f606912d6f6c76f16a178', 'acme_products', 'gid://shopify/Product/1001#variant-2001', 'send product', false, 1781526606.530617, 1781526613.673473, true, '4d01b3e5edaf24a0d7eaf9fdd82cfe08', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('d966b07d31159fc6c70aa3dfb296430e', 'acme_products', 'gid://shopify/Product/1003#variant-2003', 'send product', false, 1781526606.530617, 1781526613.673473, true, '7358efc4b83cd8785bca22ed637f3936', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('52b47d917da65abbaf9b97bfab54f4b1', 'acme_products', 'gid://shopify/Product/1003#variant-7437885736185', 'send product', false, 1781526606.530617, 1781526613.673473, true, 'c598466e213ea3997c59cfbd556c1ffe', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('2156d199f0bcb5fe0ebc34c5c5f51fec', 'acme_products', 'gid://shopify/Product/1003#variant-7055919724945', 'send product', false, 1781526606.530617, 1781526613.673473, true, '435c3e6cf6f0f16353ba14054d1462f7', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('63a06ee52883ddcfeb0e845f82343ad6', 'acme_products', 'gid://shopify/Product/7382157646232#variant-7000191634992', 'send product', false, 1781526606.530617, 1781526613.673473, true, '8e1be467cbf8d77edd44c29b8c528619', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('52a60ccbf47cfd08e27f743a5367bd37', 'acme_products', 'gid://shopify/Product/7618225623741#variant-7236259612501', 'send product', false, 1781526606.530617, 1781526613.673473, true, 'e9a33adb1620eb5899d4617b3bbe1968', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('3b8a0452e36fcca49b379a39503e06fe', 'acme_contacts', 'gid://shopify/Customer/7708395567519', 'block', false, 1781529373.877555, 1781529373.979596, true, '74c3f3b4321375cdcc4afbfbccf400c4', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('87208f30728a6798305088b354f5f088', 'acme_orders', 'gid://shopify/Order/7506769443835', 'send live', false, 1781530273.979596, 1781530273.979596, true, '09f124f05843b8c7f23b96a8f8b01556', '2026-06-15T13:01:13Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T13:01:13Z', NULL);
INSERT INTO public.tajo_ledger VALUES ('8387d131267eb7530833432c916623d5', 'acme_orders', 'gid://shopify/Order/7506769443835#order_paid', 'send event', false, 1781530274.081637, 1781530274.081637, true, 'a44b6f9d4265693e725b93169e3cf20f', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('55c7d15408f879ec090505b689b9dbfa', 'acme_orders', 'gid://shopify/Order/7506769443835#order_fulfilled-7124803432595', 'send event', false, 1781530274.081637, 1781530274.183678, true, 'e044e015bb78c0d8a4b521d5570104cc', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('471e5a1c905cbea727fcf800105a4dec', 'acme_checkouts', 'gid://shopify/AbandonedCheckout/7742837421344', 'send event', false, 1781532074.183678, 1781532074.183678, true, 'c895b3fdbf492f77f7224f5ffde03fc6', NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('eacb36d081505f6a2deba01005a3d4b7', 'acme_checkouts', 'address b0004e85b9cf', 'erase', true, 1781532974.795924, 1781532974.897965, false, NULL, NULL, NULL);
INSERT INTO public.tajo_ledger VALUES ('93d0b2bcf9c5f79be3b421c1faf95f0a', 'acme_orders', 'gid://shopify/Order/7798565511297', 'send history', false, 1781532975.000006, 1781532975.000006, true, '53c52235e955d1be0848a7e4f85a866a', '2026-05-26T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-26T12:00:00Z', NULL);
INSERT INTO public.tajo_ledger VALUES ('21d04226ca964b5e712972972e3ea3e2', 'acme_orders', 'gid://shopify/Order/7416599500057', 'send history', false, 1781532975.000006, 1781532975.000006, true, '7576b46a0d4f52f30a827b5796aec39f', '2026-05-27T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-27T12:00:00Z', NULL);
INSERT INTO public.tajo_ledger VALUES ('cd260e00d317cc49f58a834786aac618', 'acme_orders', 'gid://shopify/Order/7034633488817', 'send history', false, 1781532975.000006, 1781532975.000006, true, '87c77da889cc1370bb8d0cf391265eba', '2026-05-28T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-28T12:00:00Z', NULL);
INSERT INTO public.tajo_ledger VALUES ('8cc0a5f5c4b84d5a722aca90a64d4366', 'acme_orders', 'gid://shopify/Order/7652667477566', 'send history', false, 1781532975.000006, 1781532975.000006, true, '242eac21e2d582000c1335455fede51e', '2026-05-29T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-29T12:00:00Z', NULL);
INSERT INTO public.tajo_ledger VALUES ('203b7ab52f9ff3c270c0553515847466', 'acme_orders', 'gid://shopify/Order/7360871410104', 'send live', false, 1781533875.000006, 1781533875.000006, true, '661b58fddc3ca3be68819df3a798b0b2', '2026-06-15T14:16:15Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T14:16:15Z', NULL);
INSERT INTO public.tajo_ledger VALUES ('ed7cebb8ddf3c87c95ff5aca157d71f9', 'acme_orders', 'gid://shopify/Order/7360871410104#order_paid', 'send event', false, 1781533875.102047, NULL, false, '18366a86abca9d10d762c9c1d6dc3119', NULL, 1781533875.102047);
INSERT INTO public.tajo_opt_outs VALUES ('dd6eda34d13e0eb2', 'gid://shopify/Customer/7326429556279', 'email');
INSERT INTO public.tajo_paces VALUES ('291a5be242bed2c41086e0a26b4637fa', 'allowance', NULL, NULL, NULL);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'allowance', NULL, NULL, NULL);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'products', 1781526614.183677, NULL, 1781526613.163269);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'orders', 1781533875.204088, NULL, 1781533875.000006);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'contacts', 1781533875.204088, NULL, 1781533875.000006);
INSERT INTO public.tajo_paces VALUES ('dd6eda34d13e0eb2', 'events', 1781533875.204088, NULL, 1781533875.102047);
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'categories 7111647814898', '{"id": "7111647814898", "name": "Kitchen", "url": "https://acme.myshopify.com/collections/kitchen", "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'categories 7347715792407', '{"id": "7347715792407", "name": "Gifts", "url": "https://acme.myshopify.com/collections/gifts", "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'categories 7729681803647', '{"id": "7729681803647", "name": "Living room", "url": "https://acme.myshopify.com/collections/living-room", "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 1004', '{"id": "1004", "name": "Wool blanket", "url": "https://acme.myshopify.com/products/wool-blanket", "imageUrl": "https://cdn.example.com/wool-blanket_1200x1200.jpg", "sku": "SKU-4", "brand": "Acme", "price": 119.0, "stock": 13.0, "categories": ["7111647814898", "7347715792407"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 1006', '{"id": "1006", "name": "Pocket notebook", "url": "https://acme.myshopify.com/products/pocket-notebook", "imageUrl": "https://cdn.example.com/pocket-notebook_1200x1200.jpg", "brand": "Acme", "price": 5.0, "alternativePrice": 10.0, "stock": 95.0, "categories": ["7111647814898", "7347715792407"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 1002', '{"id": "1002", "name": "Stoneware mug", "url": "https://acme.myshopify.com/products/stoneware-mug", "imageUrl": "https://cdn.example.com/stoneware-mug_1200x1200.jpg", "brand": "Acme", "price": 14.5, "stock": 28.0, "categories": ["7347715792407", "7729681803647"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 1005', '{"id": "1005", "name": "Olive wood spoon", "url": "https://acme.myshopify.com/products/olive-wood-spoon", "imageUrl": "https://cdn.example.com/olive-wood-spoon_1200x1200.jpg", "brand": "Acme", "price": 7.25, "categories": ["7111647814898"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 1001', '{"id": "1001", "name": "Linen tote", "url": "https://acme.myshopify.com/products/linen-tote", "imageUrl": "https://cdn.example.com/linen-tote_1200x1200.jpg", "sku": "SKU-1", "brand": "Acme", "price": 25.0, "alternativePrice": 30.0, "categories": ["7729681803647"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 1003', '{"id": "1003", "name": "Beeswax candle", "url": "https://acme.myshopify.com/products/beeswax-candle", "imageUrl": "https://cdn.example.com/beeswax-candle_1200x1200.jpg", "brand": "Acme", "price": 9.9, "stock": 71.0, "categories": ["7347715792407"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 7382157646232', '{"id": "7382157646232", "name": "Draft teapot", "imageUrl": "https://cdn.example.com/draft-teapot_1200x1200.jpg", "brand": "Acme", "price": 25.0, "categories": [], "isDeleted": true}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 7618225623741', '{"id": "7618225623741", "name": "Wholesale crate", "imageUrl": "https://cdn.example.com/wholesale-crate_1200x1200.jpg", "brand": "Acme", "price": 25.0, "categories": [], "isDeleted": true}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 2004', '{"id": "2004", "name": "Wool blanket - Small", "url": "https://acme.myshopify.com/products/wool-blanket?variant=2004", "imageUrl": "https://cdn.example.com/wool-blanket_1200x1200.jpg", "sku": "SKU-4", "brand": "Acme", "price": 119.0, "stock": 13.0, "parentId": "1004", "categories": ["7111647814898", "7347715792407"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 2006', '{"id": "2006", "name": "Pocket notebook - Small", "url": "https://acme.myshopify.com/products/pocket-notebook?variant=2006", "imageUrl": "https://cdn.example.com/pocket-notebook_1200x1200.jpg", "sku": "SKU-6", "brand": "Acme", "price": 5.0, "alternativePrice": 10.0, "stock": 16.0, "parentId": "1006", "categories": ["7111647814898", "7347715792407"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 7146089668723', '{"id": "7146089668723", "name": "Pocket notebook - Medium", "url": "https://acme.myshopify.com/products/pocket-notebook?variant=7146089668723", "imageUrl": "https://cdn.example.com/pocket-notebook_1200x1200.jpg", "sku": "SKU-6M", "brand": "Acme", "price": 5.0, "alternativePrice": 10.0, "stock": 34.0, "parentId": "1006", "categories": ["7111647814898", "7347715792407"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 7764123657472', '{"id": "7764123657472", "name": "Pocket notebook - Large", "url": "https://acme.myshopify.com/products/pocket-notebook?variant=7764123657472", "imageUrl": "https://cdn.example.com/pocket-notebook_1200x1200.jpg", "sku": "SKU-6L", "brand": "Acme", "price": 5.0, "alternativePrice": 10.0, "stock": 45.0, "parentId": "1006", "categories": ["7111647814898", "7347715792407"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 2002', '{"id": "2002", "name": "Stoneware mug - Small", "url": "https://acme.myshopify.com/products/stoneware-mug?variant=2002", "imageUrl": "https://cdn.example.com/stoneware-mug_1200x1200.jpg", "sku": "SKU-2", "brand": "Acme", "price": 14.5, "stock": 26.0, "parentId": "1002", "categories": ["7347715792407", "7729681803647"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 7201817758676', '{"id": "7201817758676", "name": "Stoneware mug - Medium", "url": "https://acme.myshopify.com/products/stoneware-mug?variant=7201817758676", "imageUrl": "https://cdn.example.com/stoneware-mug_1200x1200.jpg", "sku": "SKU-2M", "brand": "Acme", "price": 14.5, "stock": 2.0, "parentId": "1002", "categories": ["7347715792407", "7729681803647"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 2005', '{"id": "2005", "name": "Olive wood spoon - Small", "url": "https://acme.myshopify.com/products/olive-wood-spoon?variant=2005", "imageUrl": "https://cdn.example.com/olive-wood-spoon_1200x1200.jpg", "sku": "SKU-5", "brand": "Acme", "price": 7.25, "parentId": "1005", "categories": ["7111647814898"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 7910021691203', '{"id": "7910021691203", "name": "Olive wood spoon - Medium", "url": "https://acme.myshopify.com/products/olive-wood-spoon?variant=7910021691203", "imageUrl": "https://cdn.example.com/olive-wood-spoon_1200x1200.jpg", "sku": "SKU-5M", "brand": "Acme", "price": 7.25, "parentId": "1005", "categories": ["7111647814898"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 2001', '{"id": "2001", "name": "Linen tote - Small", "url": "https://acme.myshopify.com/products/linen-tote?variant=2001", "imageUrl": "https://cdn.example.com/linen-tote_1200x1200.jpg", "sku": "SKU-1", "brand": "Acme", "price": 25.0, "alternativePrice": 30.0, "parentId": "1001", "categories": ["7729681803647"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 2003', '{"id": "2003", "name": "Beeswax candle - Small", "url": "https://acme.myshopify.com/products/beeswax-candle?variant=2003", "imageUrl": "https://cdn.example.com/beeswax-candle_1200x1200.jpg", "sku": "SKU-3", "brand": "Acme", "price": 9.9, "stock": 19.0, "parentId": "1003", "categories": ["7347715792407"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 7437885736185', '{"id": "7437885736185", "name": "Beeswax candle - Medium", "url": "https://acme.myshopify.com/products/beeswax-candle?variant=7437885736185", "imageUrl": "https://cdn.example.com/beeswax-candle_1200x1200.jpg", "sku": "SKU-3M", "brand": "Acme", "price": 9.9, "stock": 30.0, "parentId": "1003", "categories": ["7347715792407"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 7055919724945', '{"id": "7055919724945", "name": "Beeswax candle - Large", "url": "https://acme.myshopify.com/products/beeswax-candle?variant=7055919724945", "imageUrl": "https://cdn.example.com/beeswax-candle_1200x1200.jpg", "sku": "SKU-3L", "brand": "Acme", "price": 9.9, "stock": 22.0, "parentId": "1003", "categories": ["7347715792407"], "isDeleted": false}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 7000191634992', '{"id": "7000191634992", "name": "Draft teapot", "imageUrl": "https://cdn.example.com/draft-teapot_1200x1200.jpg", "brand": "Acme", "price": 25.0, "parentId": "7382157646232", "categories": [], "isDeleted": true}');
INSERT INTO public.tajo_read_back VALUES ('acme_products', 'products 7236259612501', '{"id": "7236259612501", "name": "Wholesale crate", "imageUrl": "https://cdn.example.com/wholesale-crate_1200x1200.jpg", "brand": "Acme", "price": 25.0, "parentId": "7618225623741", "categories": [], "isDeleted": true}');
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7090361578770', 1781524800, 1781525701, 'delivered', 'created', NULL, false, 'df8dec6cb9250241ea90774f00e1c98a', 'df8dec6cb9250241ea90774f00e1c98a', 1781525702.959189, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7180531522548', 1781524800, 1781525701, 'delivered', 'created', NULL, false, '1c8e76c0d86ac13b41b675369a1db9e4', '1c8e76c0d86ac13b41b675369a1db9e4', 1781525702.959189, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7472327590010', 1781524800, 1781525701, 'delivered', 'created', NULL, false, 'ba6ea0d84dbb64b039105b4158536fce', 'ba6ea0d84dbb64b039105b4158536fce', 1781525702.959189, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7562497533788', 1781524800, 1781525701, 'delivered', 'created', NULL, false, '9e179757f4e22cb3734228ad14978649', '9e179757f4e22cb3734228ad14978649', 1781525702.959189, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7326429556279', 1781524800, 1781532974, 'filtered', 'subscribed_but_blocked', NULL, false, 'e7fbc438ffe3039b50d2113df7c788bf', '', 1781525702.959189, NULL, NULL, NULL, NULL, 'filtered: subscribed_but_blocked', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7854293601250', 1781524800, 1781525701, 'delivered', 'created', NULL, false, 'd1518454e7412d16f3a802cc4872832f', 'd1518454e7412d16f3a802cc4872832f', 1781525702.959189, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Collection/7111647814898', 1778932800, 1781526602, 'delivered', NULL, NULL, false, '42d9ce5baf73fff8c32ec5606868909a', '42d9ce5baf73fff8c32ec5606868909a', 1781526602.959189, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, 'url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Collection/7347715792407', 1778932800, 1781526602, 'delivered', NULL, NULL, false, '13ac535abbdcbea833e41958ded96a68', '13ac535abbdcbea833e41958ded96a68', 1781526602.959189, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, 'url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Collection/7729681803647', 1778932800, 1781526602, 'delivered', NULL, NULL, false, '57cdfb48b1434617077154478eb4ab23', '57cdfb48b1434617077154478eb4ab23', 1781526602.959189, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, 'url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1004', 1779662309, 1781526602, 'delivered', NULL, NULL, false, 'f5e041335712b0d87bd581246f3065d0', 'f5e041335712b0d87bd581246f3065d0', 1781526606.530617, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, 'brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1006', 1779735585, 1781526602, 'delivered', NULL, NULL, false, '00eb2e782f7b7bd187842fcd477e7974', '00eb2e782f7b7bd187842fcd477e7974', 1781526606.530617, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, 'alternativePrice brand imageUrl url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1002', 1779980931, 1781526602, 'delivered', NULL, NULL, false, '1273322f0abe8f247a7e90ffeda1d587', '1273322f0abe8f247a7e90ffeda1d587', 1781526606.530617, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, 'brand imageUrl url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1005', 1780533386, 1781526602, 'delivered', NULL, NULL, false, 'be9f1d17adbbba0a6709afbcca7f81e2', 'be9f1d17adbbba0a6709afbcca7f81e2', 1781526606.530617, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, 'brand imageUrl url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1001', 1780894689, 1781526602, 'delivered', NULL, NULL, false, '70006dacf8ba401838e741c251d6101d', '70006dacf8ba401838e741c251d6101d', 1781526606.530617, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, 'alternativePrice brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1003', 1781240774, 1781526602, 'delivered', NULL, NULL, false, '5e55423c25db6e2d6b4bb2ba448dff44', '5e55423c25db6e2d6b4bb2ba448dff44', 1781526606.530617, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, 'brand imageUrl url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/7382157646232', 1781524800, 1781526602, 'delivered', 'not_on_sale', NULL, false, 'c479a776f12dcf80f4c41a3a3d236d87', 'c479a776f12dcf80f4c41a3a3d236d87', 1781526606.530617, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, 'brand imageUrl');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/7618225623741', 1781524800, 1781526602, 'delivered', 'not_on_sale', NULL, false, 'a52e569b2779cf3834c08993546aba1d', 'a52e569b2779cf3834c08993546aba1d', 1781526606.530617, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, 'brand imageUrl');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1004#variant-2004', 1779662309, 1781526602, 'delivered', NULL, NULL, false, 'c46fae839fb9bf52ed32a11cf5522c90', 'c46fae839fb9bf52ed32a11cf5522c90', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/1004', NULL, 'brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1006#variant-2006', 1779735585, 1781526602, 'delivered', NULL, NULL, false, 'd92ee24f9c3044d08d9fc9f0cab8baee', 'd92ee24f9c3044d08d9fc9f0cab8baee', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/1006', NULL, 'alternativePrice brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1006#variant-7146089668723', 1779735585, 1781526602, 'delivered', NULL, NULL, false, '06d14e0b939098375c7863b64e7b02a1', '06d14e0b939098375c7863b64e7b02a1', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/1006', NULL, 'alternativePrice brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1006#variant-7764123657472', 1779735585, 1781526602, 'delivered', NULL, NULL, false, '8d846d87a0d45c53ce6ae3f0209e1168', '8d846d87a0d45c53ce6ae3f0209e1168', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/1006', NULL, 'alternativePrice brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1002#variant-2002', 1779980931, 1781526602, 'delivered', NULL, NULL, false, 'e36f651fd310ac40218abd98a5d46907', 'e36f651fd310ac40218abd98a5d46907', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/1002', NULL, 'brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7944463545028', 1781524800, 1781525701, 'filtered', 'erased', NULL, false, '', '', 1781525702.959189, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_contacts', 'fcd724b1fe10', 'gid://shopify/Customer/7708395567519', 1781528473, 1781529373, 'delivered', 'blocked', NULL, true, '74c3f3b4321375cdcc4afbfbccf400c4', '74c3f3b4321375cdcc4afbfbccf400c4', 1781529373.979596, NULL, NULL, NULL, NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1002#variant-7201817758676', 1779980931, 1781526602, 'delivered', NULL, NULL, false, 'e52b8c0c26f20c3434f8812999e84cea', 'e52b8c0c26f20c3434f8812999e84cea', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/1002', NULL, 'brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1005#variant-2005', 1780533386, 1781526602, 'delivered', NULL, NULL, false, '171b956dce13337244a5c01810d7f51d', '171b956dce13337244a5c01810d7f51d', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/1005', NULL, 'brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1005#variant-7910021691203', 1780533386, 1781526602, 'delivered', NULL, NULL, false, '270c7eaa4788004f60f9a9c9820b74a2', '270c7eaa4788004f60f9a9c9820b74a2', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/1005', NULL, 'brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1001#variant-2001', 1780894689, 1781526602, 'delivered', NULL, NULL, false, '4d01b3e5edaf24a0d7eaf9fdd82cfe08', '4d01b3e5edaf24a0d7eaf9fdd82cfe08', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/1001', NULL, 'alternativePrice brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1003#variant-2003', 1781240774, 1781526602, 'delivered', NULL, NULL, false, '7358efc4b83cd8785bca22ed637f3936', '7358efc4b83cd8785bca22ed637f3936', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/1003', NULL, 'brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1003#variant-7437885736185', 1781240774, 1781526602, 'delivered', NULL, NULL, false, 'c598466e213ea3997c59cfbd556c1ffe', 'c598466e213ea3997c59cfbd556c1ffe', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/1003', NULL, 'brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/1003#variant-7055919724945', 1781240774, 1781526602, 'delivered', NULL, NULL, false, '435c3e6cf6f0f16353ba14054d1462f7', '435c3e6cf6f0f16353ba14054d1462f7', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/1003', NULL, 'brand imageUrl sku url');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/7382157646232#variant-7000191634992', 1781524800, 1781526602, 'delivered', 'not_on_sale', NULL, false, '8e1be467cbf8d77edd44c29b8c528619', '8e1be467cbf8d77edd44c29b8c528619', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/7382157646232', NULL, 'brand imageUrl');
INSERT INTO public.tajo_records VALUES ('acme_products', 'fcd724b1fe10', 'gid://shopify/Product/7618225623741#variant-7236259612501', 1781524800, 1781526602, 'delivered', 'not_on_sale', NULL, false, 'e9a33adb1620eb5899d4617b3bbe1968', 'e9a33adb1620eb5899d4617b3bbe1968', 1781526613.673473, NULL, NULL, NULL, NULL, 'delivered', 'gid://shopify/Product/7618225623741', NULL, 'brand imageUrl');
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7360871410104', 1781532975, 1781533875, 'delivered', 'live', NULL, false, '661b58fddc3ca3be68819df3a798b0b2', '661b58fddc3ca3be68819df3a798b0b2', 1781533875.000006, NULL, '2026-06-15T14:16:15Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T14:16:15Z', '427fcd0ec0ec52f5fc86c29e12ad8844', NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7360871410104#order_paid', 1781532975, 1781533875, 'pending', NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'gid://shopify/Order/7360871410104', NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7416599500057', 1779883200, 1781532974, 'delivered', 'accepted', NULL, false, '7576b46a0d4f52f30a827b5796aec39f', '7576b46a0d4f52f30a827b5796aec39f', 1781532975.000006, '2026-05-27T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12', '2026-05-27T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-27T12:00:00Z', '7410c09a2195e4b8c80ecc767883873e', NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7798565511297', 1779796800, 1781532974, 'delivered', 'accepted', NULL, false, '53c52235e955d1be0848a7e4f85a866a', '53c52235e955d1be0848a7e4f85a866a', 1781532975.000006, '2026-05-26T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12', '2026-05-26T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-26T12:00:00Z', '23e61d30d019515f936aa8d9b62cc266', NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7034633488817', 1779969600, 1781532974, 'delivered', 'accepted', NULL, false, '87c77da889cc1370bb8d0cf391265eba', '87c77da889cc1370bb8d0cf391265eba', 1781532975.000006, '2026-05-28T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12', '2026-05-28T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-28T12:00:00Z', 'd425338c5d4a8d749d387faead9bcffa', NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7652667477566', 1780056000, 1781532974, 'delivered', 'accepted', NULL, false, '242eac21e2d582000c1335455fede51e', '242eac21e2d582000c1335455fede51e', 1781532975.000006, '2026-05-29T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12', '2026-05-29T12:00:00Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-05-29T12:00:00Z', '825d1921fab7622485d1499d94ed140c', NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7506769443835', 1781528473, 1781533875, 'unchanged', 'live', NULL, false, '09f124f05843b8c7f23b96a8f8b01556', '09f124f05843b8c7f23b96a8f8b01556', 1781530273.979596, NULL, '2026-06-15T13:01:13Z 633043ba11f5c6a39bceb9dcf39a6c12 2026-06-15T13:01:13Z', '3c7c1fff6f6508fbdfede24109b85ccc', NULL, 'delivered', NULL, NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7506769443835#order_paid', 1781528473, 1781533875, 'unchanged', NULL, NULL, false, 'a44b6f9d4265693e725b93169e3cf20f', 'a44b6f9d4265693e725b93169e3cf20f', 1781530274.081637, NULL, NULL, 'order_paid-7506769443835', NULL, 'delivered', 'gid://shopify/Order/7506769443835', NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7506769443835#order_fulfilled-7124803432595', 1781528473, 1781533875, 'unchanged', NULL, NULL, false, 'e044e015bb78c0d8a4b521d5570104cc', 'e044e015bb78c0d8a4b521d5570104cc', 1781530274.183678, NULL, NULL, 'order_fulfilled-7124803432595', NULL, 'delivered', 'gid://shopify/Order/7506769443835', NULL, NULL);
INSERT INTO public.tajo_records VALUES ('acme_orders', 'fcd724b1fe10', 'gid://shopify/Order/7506769443835#order_delivered-7124803432595', 1781528473, 1781533875, 'filtered', 'not_delivered', NULL, false, '44e3c5179e1960bc17a6aca1229c6aaf', NULL, NULL, NULL, NULL, NULL, NULL, 'filtered: not_delivered', 'gid://shopify/Order/7506769443835', 1781537475.000006, NULL);
INSERT INTO public.tajo_records VALUES ('acme_checkouts', 'fcd724b1fe10', 'gid://shopify/AbandonedCheckout/7742837421344', 1781528473, 1781534775, 'unchanged', NULL, NULL, false, 'c895b3fdbf492f77f7224f5ffde03fc6', 'c895b3fdbf492f77f7224f5ffde03fc6', 1781532074.183678, NULL, NULL, 'checkout_abandoned-7742837421344', NULL, 'delivered', NULL, 1781534775.102047, NULL);
INSERT INTO public.tajo_records VALUES ('acme_checkouts', 'fcd724b1fe10', 'gid://shopify/AbandonedCheckout/7978905398853', 1781533875, 1781534775, 'filtered', 'still_active', NULL, false, '2ef60eeec74eecd2730e75b286a0fe95', NULL, NULL, NULL, NULL, NULL, NULL, 'filtered: still_active', NULL, NULL, NULL);
INSERT INTO public.tajo_runs VALUES (1, 'run-1', 'acme_contacts', 'scheduled', 'succeeded', 1781525701.224492, 1781525702.959189, NULL, NULL, 8, 0, '{"read":8,"changed":8,"polled":0,"unannounced":0,"recent_changes":8,"worked":8,"outcomes":{"delivered":8},"reasons":{"delivered: created":8},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":10,"brevo_writes":8},"writes":8,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":8,"witness_seen":8,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:15:01Z","days_read":["2026-01-01","2026-06-15"],"days_delivered":["2026-01-01","2026-06-15"]}', '{"batches":1,"records":8,"is_whole":true,"is_test_batch":false,"days":["2026-01-01","2026-06-15"],"estimated_writes":8,"estimated_seconds":0.02666666666666667}');
INSERT INTO public.tajo_runs VALUES (4, 'run-4', 'acme_checkouts', 'scheduled', 'succeeded', 1781528413.673473, 1781528413.673473, NULL, NULL, 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":1},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T13:00:13Z","days_read":null,"days_delivered":null}', '{"batches":1,"records":0,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO public.tajo_runs VALUES (2, 'run-2', 'acme_products', 'scheduled', 'succeeded', 1781526602.959189, 1781526613.673473, NULL, NULL, 4, 0, '{"read":25,"changed":8,"polled":0,"unannounced":0,"recent_changes":4,"worked":25,"outcomes":{"delivered":25},"reasons":{"delivered: not_on_sale":4},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":1,"brevo_writes":23},"writes":25,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":8,"witness_seen":8,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:30:02Z","days_read":["2026-01-01","2026-06-15"],"days_delivered":["2026-01-01","2026-06-15"]}', '{"batches":1,"records":8,"is_whole":true,"is_test_batch":false,"days":["2026-01-01","2026-06-15"],"estimated_writes":8,"estimated_seconds":11.0}');
INSERT INTO public.tajo_runs VALUES (7, 'run-7', 'acme_products', 'scheduled', 'succeeded', 1781531174.183678, 1781531174.183678, NULL, NULL, 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:30:02Z","cursor_after":"2026-06-15T13:46:14Z","days_read":["2026-06-15","2026-06-15"],"days_delivered":["2026-06-15","2026-06-15"]}', '{"batches":1,"records":0,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO public.tajo_runs VALUES (6, 'run-6', 'acme_orders', 'scheduled', 'succeeded', 1781530273.979596, 1781530274.183678, NULL, NULL, 4, 0, '{"read":4,"changed":1,"polled":1,"unannounced":0,"recent_changes":4,"worked":3,"outcomes":{"filtered":1,"delivered":3},"reasons":{"filtered: not_delivered":1,"delivered: live":1},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":5,"brevo_writes":3},"writes":3,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:45:13Z","cursor_after":"2026-06-15T13:31:13Z","days_read":null,"days_delivered":null}', '{"batches":1,"records":1,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":1,"estimated_seconds":0.2}');
INSERT INTO public.tajo_runs VALUES (3, 'run-3', 'acme_orders', 'scheduled', 'succeeded', 1781527513.673473, 1781527513.673473, NULL, NULL, 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"quiet","witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":null,"cursor_after":"2026-06-15T12:45:13Z","days_read":null,"days_delivered":null}', '{"batches":1,"records":0,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO public.tajo_runs VALUES (5, 'run-5', 'acme_contacts', 'scheduled', 'succeeded', 1781529373.673473, 1781529373.979596, NULL, NULL, 1, 0, '{"read":1,"changed":1,"polled":1,"unannounced":0,"recent_changes":1,"worked":1,"outcomes":{"delivered":1},"reasons":{"delivered: blocked":1},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3,"brevo_reads":3,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T12:15:01Z","cursor_after":"2026-06-15T13:16:13Z","days_read":["2026-06-15","2026-06-15"],"days_delivered":["2026-06-15","2026-06-15"]}', '{"batches":1,"records":1,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":1,"estimated_seconds":0.1}');
INSERT INTO public.tajo_runs VALUES (8, 'run-8', 'acme_checkouts', 'scheduled', 'succeeded', 1781532074.183678, 1781532074.183678, NULL, NULL, 1, 0, '{"read":1,"changed":1,"polled":1,"unannounced":0,"recent_changes":1,"worked":1,"outcomes":{"delivered":1},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":4,"brevo_reads":3,"brevo_writes":1},"writes":1,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T13:00:13Z","cursor_after":"2026-06-15T14:01:14Z","days_read":null,"days_delivered":null}', '{"batches":1,"records":1,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":1,"estimated_seconds":0.5}');
INSERT INTO public.tajo_runs VALUES (9, 'run-9', 'acme_checkouts', 'scheduled', 'succeeded', 1781532974.183678, 1781532974.183678, NULL, NULL, 0, 0, '{"read":1,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{"unchanged":1},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T14:01:14Z","cursor_after":"2026-06-15T14:16:14Z","days_read":null,"days_delivered":null}', '{"batches":1,"records":1,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":0,"estimated_seconds":0.0}');
INSERT INTO public.tajo_runs VALUES (11, 'run-10:opt-outs-9bee865f', 'acme_contacts:opt-outs', 'opt_outs', 'succeeded', 1781532974.285719, 1781532974.285719, NULL, NULL, 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}', NULL);
INSERT INTO public.tajo_runs VALUES (10, 'run-10', 'acme_contacts', 'upkeep', 'succeeded', 1781532974.183678, 1781532974.38776, NULL, NULL, 0, 0, '{"read":1,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":1,"outcomes":{"filtered":1},"reasons":{"filtered: subscribed_but_blocked":1},"withdrawals":0,"opt_outs_waiting":0,"opt_out_error":null,"calls":{"shopify_reads":6,"brevo_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}', NULL);
INSERT INTO public.tajo_runs VALUES (12, 'erase-d84e81c1-05d6-4ca4-95f1-3298d50dbef2', 'acme_checkouts', 'upkeep', 'succeeded', 1781532974.489801, 1781532974.897965, NULL, NULL, 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":1,"brevo_reads":3,"brevo_writes":1},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}', NULL);
INSERT INTO public.tajo_runs VALUES (13, 'erase-d84e81c1-05d6-4ca4-95f1-3298d50dbef2', 'acme_contacts', 'upkeep', 'succeeded', 1781532974.489801, 1781532974.897965, NULL, NULL, 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}', NULL);
INSERT INTO public.tajo_runs VALUES (14, 'erase-d84e81c1-05d6-4ca4-95f1-3298d50dbef2', 'acme_orders', 'upkeep', 'succeeded', 1781532974.489801, 1781532974.897965, NULL, NULL, 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}', NULL);
INSERT INTO public.tajo_runs VALUES (15, 'run-11', 'acme_orders', 'manual', 'refused', 1781532974.897965, 1781532975.000006, 'budget_spent', 'The run used up its budget of requests or writes before it was done. Start it again to go on from there, or raise `budget` in tajo.yaml.', 0, 0, '{"read":4,"changed":4,"polled":0,"unannounced":0,"recent_changes":0,"worked":4,"outcomes":{"delivered":4},"reasons":{"delivered: accepted":4},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":6,"brevo_reads":3,"brevo_writes":1},"writes":4,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":7,"witness_seen":4,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":"2026-05-29T12:00:00Z","days_read":["2026-01-01","2026-05-28"],"days_delivered":["2026-01-01","2026-05-28"]}', '{"batches":2,"records":4,"is_whole":false,"is_test_batch":false,"days":["2026-01-01","2026-06-15"],"estimated_writes":4,"estimated_seconds":0.144}');
INSERT INTO public.tajo_runs VALUES (17, 'run-13', 'acme_orders', 'scheduled', 'failed', 1781533875.000006, 1781533875.102047, 'brevo_unreachable', 'Brevo did not answer (ReadTimeout). That was attempt 1 of 1. Check the network, and `base_url` in tajo.yaml.', 1, 0, '{"read":6,"changed":1,"polled":1,"unannounced":0,"recent_changes":1,"worked":1,"outcomes":{"unchanged":3,"filtered":1,"delivered":1,"pending":1},"reasons":{"filtered: not_delivered":1,"delivered: live":1},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":4,"brevo_reads":5,"brevo_writes":2},"writes":2,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":1,"witness_seen":1,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":false,"cursor_before":"2026-06-15T13:31:13Z","cursor_after":"2026-06-15T13:31:13Z","days_read":null,"days_delivered":null}', '{"batches":1,"records":1,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":1,"estimated_seconds":0.2}');
INSERT INTO public.tajo_runs VALUES (16, 'run-12', 'acme_products', 'upkeep', 'succeeded', 1781532975.000006, 1781532975.000006, NULL, NULL, 0, 0, '{"read":0,"changed":0,"polled":0,"unannounced":0,"recent_changes":0,"worked":0,"outcomes":{},"reasons":{},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":4,"brevo_reads":2},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":null,"witness_expected":0,"witness_seen":0,"missed":null,"is_read_whole":false,"is_test_batch":false,"is_caught_up":false,"cursor_before":null,"cursor_after":null,"days_read":null,"days_delivered":null}', NULL);
INSERT INTO public.tajo_runs VALUES (18, 'run-14', 'acme_checkouts', 'scheduled', 'succeeded', 1781534775.102047, 1781534775.102047, NULL, NULL, 1, 0, '{"read":2,"changed":1,"polled":1,"unannounced":0,"recent_changes":1,"worked":0,"outcomes":{"unchanged":1,"filtered":1},"reasons":{"filtered: still_active":1},"withdrawals":0,"opt_outs_waiting":null,"opt_out_error":null,"calls":{"shopify_reads":3},"writes":0,"imported":0,"attempts":1,"waited_seconds":0.0,"witness":"agreed","witness_expected":2,"witness_seen":2,"missed":null,"is_read_whole":true,"is_test_batch":false,"is_caught_up":true,"cursor_before":"2026-06-15T14:16:14Z","cursor_after":"2026-06-15T14:46:15Z","days_read":null,"days_delivered":null}', '{"batches":1,"records":2,"is_whole":true,"is_test_batch":false,"days":["2026-06-15","2026-06-15"],"estimated_writes":1,"estimated_seconds":0.5}');
INSERT INTO public.tajo_staging VALUES ('acme_orders', 'run-13', 0, 1781533875.000006, 1, '{"read_at": "2026-06-15T14:31:15Z", "cursor_after": {"began_at": "2026-06-15T12:45:13Z", "position": "2026-06-15T14:31:15Z", "days": null, "scan": null}, "nodes": [{"id": "gid://shopify/Order/7360871410104", "name": "#1008", "createdAt": "2026-06-15T14:16:15Z", "processedAt": "2026-06-15T14:16:15Z", "updatedAt": "2026-06-15T14:16:15Z", "cancelledAt": null, "test": false, "email": "ada@example.com", "currencyCode": "EUR", "displayFinancialStatus": "PAID", "discountCodes": [], "paymentGatewayNames": ["shopify_payments"], "totalPriceSet": {"shopMoney": {"amount": "25.0"}}, "currentTotalPriceSet": {"shopMoney": {"amount": "25.0"}}, "totalReceivedSet": {"shopMoney": {"amount": "25.0"}}, "totalRefundedSet": {"shopMoney": {"amount": "0.0"}}, "billingAddress": null, "customer": {"id": "gid://shopify/Customer/7854293601250", "createdAt": "2026-06-15T12:00:00Z", "defaultEmailAddress": {"emailAddress": "ada@example.com", "validFormat": true, "marketingState": "SUBSCRIBED", "marketingOptInLevel": "SINGLE_OPT_IN", "marketingUpdatedAt": null}}, "cancelReason": null, "total": {"presentmentMoney": {"amount": "25.0", "currencyCode": "EUR"}}, "transactions": [{"kind": "SALE", "status": "SUCCESS", "processedAt": "2026-06-15T14:16:15Z"}], "fulfillments": [], "refunds": [], "lineItems": {"nodes": [{"id": "gid://shopify/LineItem/7360871410104000", "currentQuantity": 1, "quantity": 1, "discountedUnitPriceAfterAllDiscountsSet": {"shopMoney": {"amount": "25.0"}}, "product": {"id": "gid://shopify/Product/1001", "handle": "linen-tote", "onlineStoreUrl": "https://acme.myshopify.com/products/linen-tote"}, "variant": {"id": "gid://shopify/ProductVariant/2001"}, "sku": "TOTE-1", "title": "Linen tote", "variantTitle": null, "image": {"url": "https://cdn.example.com/linen-tote_1200x1200.jpg"}, "price": {"presentmentMoney": {"amount": "25.0", "currencyCode": "EUR"}}}], "pageInfo": {"hasNextPage": false, "endCursor": "eyJsYXN0X2lkIjowLCJsYXN0X3ZhbHVlIjowfQ=="}}}]}');
INSERT INTO public.tajo_swept VALUES ('acme_products', 'gid://shopify/Collection/7111647814898', NULL, false);
INSERT INTO public.tajo_swept VALUES ('acme_products', 'gid://shopify/Collection/7347715792407', NULL, false);
INSERT INTO public.tajo_swept VALUES ('acme_products', 'gid://shopify/Collection/7729681803647', NULL, false);
INSERT INTO public.tajo_swept VALUES ('acme_products', 'gid://shopify/Product/1001', NULL, false);
INSERT INTO public.tajo_swept VALUES ('acme_products', 'gid://shopify/Product/1001#variant-2001', NULL, false);
INSERT INTO public.tajo_swept VALUES ('acme_products', 'gid://shopify/Product/1002', NULL, false);
INSERT INTO public.tajo_swept VALUES ('acme_products', 'gid://shopify/Product/1002#variant-2002', NULL, false);
INSERT INTO public.tajo_swept VALUES ('acme_products', 'gid://shopify/Product/1002#variant-7201817758676', NULL, false);
INSERT INTO public.tajo_syncs VALUES ('acme_contacts', '3b665425ba2b0c41', '{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}', '3b665425ba2b0c41', '{"kind": "contacts", "require_double_opt_in": false, "list_id": 7, "attributes": {"FIRSTNAME": "first_name", "LASTNAME": "last_name", "SMS": "phone"}, "shop": "acme.myshopify.com"}', 'gid://shopify/Shop/1', 'dd6eda34d13e0eb2', 1781524800.612246, 0, NULL, NULL, NULL, '{"rule": {"kind": "contacts", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}', '{"rule": {"kind": "contacts", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}', NULL, NULL);
INSERT INTO public.tajo_syncs VALUES ('acme_checkouts', 'b79c51e88a7b7050', '{"kind": "checkouts", "require_double_opt_in": false, "abandoned_after_minutes": 60, "shop": "acme.myshopify.com"}', 'b79c51e88a7b7050', '{"kind": "checkouts", "require_double_opt_in": false, "abandoned_after_minutes": 60, "shop": "acme.myshopify.com"}', 'gid://shopify/Shop/1', 'dd6eda34d13e0eb2', 1781524801.122451, 0, NULL, NULL, NULL, '{"rule": {"kind": "checkouts", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}', '{"rule": {"kind": "checkouts", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}', NULL, NULL);
INSERT INTO public.tajo_syncs VALUES ('acme_products', 'fbbede968b0eec32', '{"kind": "products", "shop": "acme.myshopify.com"}', 'fbbede968b0eec32', '{"kind": "products", "shop": "acme.myshopify.com"}', 'gid://shopify/Shop/1', 'dd6eda34d13e0eb2', 1781524801.02041, 0, NULL, NULL, NULL, '{"rule": {"kind": "products", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": 6, "writes": null}, "read": {"page_size": 2, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}', '{"rule": {"kind": "products", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [60.0, 120.0, 240.0, 480.0], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": 6, "writes": null}, "read": {"page_size": 2, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}', NULL, NULL);
INSERT INTO public.tajo_syncs VALUES ('acme_orders', '08c89eed277731a1', '{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "events": ["paid", "fulfilled", "delivered", "refunded", "cancelled"], "shop": "acme.myshopify.com"}', '08c89eed277731a1', '{"kind": "orders", "require_double_opt_in": false, "buyers": "consenting", "events": ["paid", "fulfilled", "delivered", "refunded", "cancelled"], "shop": "acme.myshopify.com"}', 'gid://shopify/Shop/1', 'dd6eda34d13e0eb2', 1781524800.918369, 0, NULL, NULL, NULL, '{"rule": {"kind": "orders", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}', '{"rule": {"kind": "orders", "shop": "acme", "brevo_account": "main", "start_date": "2026-01-01", "require_double_opt_in": false, "interval_minutes": 15, "retry_waits_seconds": [], "lease": {"ttl_seconds": 900.0, "heartbeat_seconds": 300.0}, "budget": {"seconds": 720.0, "requests": null, "writes": null}, "read": {"page_size": 250, "overlap_seconds": 600.0, "recheck_seconds": 10.0, "withdrawals_every_seconds": 300.0}, "health": {"pause_after_failures": 5, "resume_after_outage": false, "freshness_hours": 24.0, "freshness_minute": 13, "zero_record_runs": null, "broken_after_rejections": 20, "max_rejected_share": 0.05, "min_volume_share": 0.25, "max_consent_change_share": 0.25}, "sweep": {"every_hours": 24.0, "max_vanished_share": 0.1, "max_removed_share": 0.25, "order_grace_seconds": 300.0}, "retention": {"done_keys_days": 7, "staging_hours": 24.0, "quiet_runs_days": null}}, "shop": {"domain": "acme.myshopify.com", "access_token_env": "SHOPIFY_ACCESS_TOKEN", "client_id_env": null, "client_secret_env": null, "webhook_secret_env": null, "base_url": null, "timeout_seconds": 30.0}, "account": {"api_key_env": "BREVO_API_KEY", "base_url": "https://api.brevo.com/v3", "timeout_seconds": 30.0, "requests_in_flight": 1, "requests_per_second": null, "hourly_allowance": null}}', NULL, NULL);
INSERT INTO public.tajo_tombstones VALUES ('831a898097b4f85e04431d4740eb6ab7', 1781532974.489801, '64916e87297c41019796c57f25881c96', false, false, true, false);
INSERT INTO public.tajo_tombstones VALUES ('b0004e85b9cfed311310648c0c8c3dde', 1781532974.489801, '64916e87297c41019796c57f25881c96', false, false, true, false);
INSERT INTO public.tajo_totals VALUES ('acme_products', 'fcd724b1fe10', '2026-05-16', 'delivered', 3, false);
INSERT INTO public.tajo_totals VALUES ('acme_products', 'fcd724b1fe10', '2026-05-24', 'delivered', 2, false);
INSERT INTO public.tajo_totals VALUES ('acme_products', 'fcd724b1fe10', '2026-05-25', 'delivered', 4, false);
INSERT INTO public.tajo_totals VALUES ('acme_products', 'fcd724b1fe10', '2026-05-28', 'delivered', 3, false);
INSERT INTO public.tajo_totals VALUES ('acme_products', 'fcd724b1fe10', '2026-06-04', 'delivered', 3, false);
INSERT INTO public.tajo_totals VALUES ('acme_products', 'fcd724b1fe10', '2026-06-08', 'delivered', 2, false);
INSERT INTO public.tajo_totals VALUES ('acme_products', 'fcd724b1fe10', '2026-06-12', 'delivered', 4, false);
INSERT INTO public.tajo_totals VALUES ('acme_products', 'fcd724b1fe10', '2026-06-15', 'delivered', 4, false);
INSERT INTO public.tajo_totals VALUES ('acme_contacts', 'fcd724b1fe10', '2026-06-15', 'delivered', 9, false);
INSERT INTO public.tajo_totals VALUES ('acme_orders', 'fcd724b1fe10', '2026-06-15', 'filtered: not_delivered', 1, false);
INSERT INTO public.tajo_totals VALUES ('acme_checkouts', 'fcd724b1fe10', '2026-06-15', 'delivered', 1, false);
INSERT INTO public.tajo_totals VALUES ('acme_contacts', 'fcd724b1fe10', '2026-06-15', 'filtered: subscribed_but_blocked', 1, false);
INSERT INTO public.tajo_totals VALUES ('acme_orders', 'fcd724b1fe10', '2026-05-26', 'delivered', 1, false);
INSERT INTO public.tajo_totals VALUES ('acme_orders', 'fcd724b1fe10', '2026-05-27', 'delivered', 1, false);
INSERT INTO public.tajo_totals VALUES ('acme_orders', 'fcd724b1fe10', '2026-05-28', 'delivered', 1, false);
INSERT INTO public.tajo_totals VALUES ('acme_orders', 'fcd724b1fe10', '2026-05-29', 'delivered', 1, false);
INSERT INTO public.tajo_totals VALUES ('acme_orders', 'fcd724b1fe10', '2026-06-15', 'delivered', 4, false);
INSERT INTO public.tajo_totals VALUES ('acme_checkouts', 'fcd724b1fe10', '2026-06-15', 'filtered: still_active', 1, false);
SELECT pg_catalog.setval('public.tajo_allowance_id_seq', 21, true);
SELECT pg_catalog.setval('public.tajo_outbox_id_seq', 1, false);
SELECT pg_catalog.setval('public.tajo_runs_id_seq', 18, true);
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
