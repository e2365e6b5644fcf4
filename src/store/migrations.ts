import { documentTables } from "./documents/tables.js";
import { statsTables } from "./stats/tables.js";

/** The words that differ between the databases' table definitions. */
export interface Dialect {
  readonly integer: string;
  readonly text: string;
  readonly uuid: string;
  readonly bytes: string;
  /** A primary key that the database numbers itself, and never uses twice. */
  readonly serialKey: string;
  /** Ends a table of small rows, to store them in the order of their primary key. */
  readonly clustered: string;
}

export type Migration = (dialect: Dialect) => string;

/*
 * Rows refer to a tenant or an endpoint by `ref`, not by the platform's id, so that an id can be
 * used again at once while the rows of its former owner are still being erased.
 *
 * A user's free text is stored as JSON text or as bytes, since it may hold NUL or a lone surrogate.
 */
const core: Migration = ({ integer, text, uuid, bytes, serialKey, clustered }) => `
  CREATE TABLE waybill.installation (
    name ${text} PRIMARY KEY,
    value ${text} NOT NULL
  );

  CREATE TABLE waybill.tenants (
    ref ${serialKey},
    id ${text} NOT NULL,
    version ${integer} NOT NULL,
    details ${text} NOT NULL,
    created_at ${integer} NOT NULL,
    updated_at ${integer} NOT NULL,
    erased_at ${integer}
  );
  CREATE UNIQUE INDEX tenants_by_id ON waybill.tenants (id) WHERE erased_at IS NULL;
  CREATE INDEX erased_tenants ON waybill.tenants (erased_at) WHERE erased_at IS NOT NULL;

  CREATE TABLE waybill.api_keys (
    id ${uuid} PRIMARY KEY,
    tenant_ref ${integer} NOT NULL,
    role ${text} NOT NULL,
    hash ${text} NOT NULL UNIQUE,
    name ${text} NOT NULL
  );
  CREATE INDEX api_keys_by_tenant ON waybill.api_keys (tenant_ref, id);

  CREATE TABLE waybill.console_tokens (
    hash ${text} PRIMARY KEY,
    kind ${text} NOT NULL,
    tenant_ref ${integer} NOT NULL,
    role ${text} NOT NULL,
    key_id ${uuid},
    operator_hash ${text},
    expires_at ${integer} NOT NULL
  );
  CREATE INDEX console_tokens_by_expiry ON waybill.console_tokens (expires_at);

  CREATE TABLE waybill.profiles (
    name ${text} PRIMARY KEY,
    definition ${text} NOT NULL
  );

  CREATE TABLE waybill.audit_log (
    id ${uuid} PRIMARY KEY,
    tenant_ref ${integer} NOT NULL,
    action ${text} NOT NULL,
    target_id ${text} NOT NULL,
    actor ${text} NOT NULL,
    key_name ${text},
    key_owner_ref ${integer},
    changes ${text} NOT NULL
  );
  CREATE INDEX audit_log_by_tenant ON waybill.audit_log (tenant_ref, id);

  CREATE TABLE waybill.endpoints (
    ref ${serialKey},
    tenant_ref ${integer} NOT NULL,
    id ${text} NOT NULL,
    version ${integer} NOT NULL,
    is_pull ${integer} NOT NULL DEFAULT 0,
    epoch ${integer} NOT NULL,
    cancelled_at ${integer},
    disabled_reason ${text},
    circuit ${text} NOT NULL DEFAULT 'closed',
    circuit_since ${integer} NOT NULL DEFAULT 0,
    failing_since ${integer},
    warned_at ${integer},
    mailed_at ${integer},
    realign_after ${uuid},
    fetches ${integer} NOT NULL DEFAULT 0,
    fetched_at ${integer} NOT NULL DEFAULT 0,
    fetch_milli_tokens ${integer},
    settings ${text} NOT NULL,
    sealed ${text} NOT NULL,
    created_at ${integer} NOT NULL,
    updated_at ${integer} NOT NULL,
    deleted_at ${integer}
  );
  CREATE INDEX endpoints_by_tenant ON waybill.endpoints (tenant_ref, id);
  CREATE INDEX endpoints_to_realign ON waybill.endpoints (realign_after)
    WHERE realign_after IS NOT NULL;

  -- Each version of an endpoint, from the version of its tenant that brought it.
  CREATE TABLE waybill.endpoint_history (
    tenant_ref ${integer} NOT NULL,
    endpoint_ref ${integer} NOT NULL,
    tenant_version ${integer} NOT NULL,
    version ${integer} NOT NULL,
    disabled_reason ${text},
    is_deleted ${integer} NOT NULL,
    settings ${text} NOT NULL,
    PRIMARY KEY (tenant_ref, endpoint_ref, tenant_version)
  );

  CREATE TABLE waybill.event_types (
    name ${text} PRIMARY KEY,
    revision ${text} NOT NULL,
    description ${text} NOT NULL,
    example ${bytes} NOT NULL,
    json_schema ${bytes}
  );

  CREATE TABLE waybill.events (
    id ${uuid} PRIMARY KEY,
    tenant_ref ${integer} NOT NULL,
    tenant_version ${integer} NOT NULL,
    type ${text} NOT NULL,
    origin ${text} NOT NULL,
    resource_id ${text},
    idempotency_key ${text},
    delivery_count ${integer} NOT NULL,
    data ${bytes} NOT NULL
  );
  CREATE INDEX events_by_tenant ON waybill.events (tenant_ref, id);
  CREATE UNIQUE INDEX events_by_idempotency_key ON waybill.events (tenant_ref, idempotency_key)
    WHERE idempotency_key IS NOT NULL;

  CREATE TABLE waybill.event_variants (
    event_id ${uuid} NOT NULL,
    variant ${integer} NOT NULL,
    data ${bytes} NOT NULL,
    PRIMARY KEY (event_id, variant)
  );

  CREATE TABLE waybill.pending (
    tenant_ref ${integer} NOT NULL,
    id ${uuid} NOT NULL,
    event_id ${uuid} NOT NULL,
    event_type ${text} NOT NULL,
    endpoint_ref ${integer} NOT NULL,
    kind ${text} NOT NULL,
    variant ${integer} NOT NULL,
    epoch ${integer} NOT NULL,
    size ${integer} NOT NULL,
    claim ${integer} NOT NULL,
    due_at ${integer} NOT NULL,
    attempt_count ${integer} NOT NULL DEFAULT 0,
    last_status_code ${integer},
    early_probes ${integer} NOT NULL DEFAULT 0,
    line ${text},
    place ${integer},
    PRIMARY KEY (tenant_ref, id)
  ) ${clustered};
  -- A delivery that is sent at once never enters the queue's index, and joins another at its end.
  CREATE INDEX pending_queue ON waybill.pending (endpoint_ref, epoch, due_at) WHERE claim = 0;
  CREATE INDEX pending_held ON waybill.pending (claim, due_at) WHERE claim > 0;
  CREATE INDEX pending_fetched ON waybill.pending (due_at) WHERE claim < 0;
  CREATE INDEX pending_by_event ON waybill.pending (event_id);
  CREATE INDEX pending_lines ON waybill.pending (endpoint_ref, epoch, line, place, event_id)
    WHERE line IS NOT NULL;

  -- The attempt that finishes a delivery is stored here with it, and any other in attempts.
  CREATE TABLE waybill.finished (
    tenant_ref ${integer} NOT NULL,
    id ${uuid} NOT NULL,
    event_id ${uuid} NOT NULL,
    event_type ${text} NOT NULL,
    endpoint_ref ${integer} NOT NULL,
    kind ${text} NOT NULL,
    variant ${integer} NOT NULL,
    status ${text} NOT NULL,
    finished_at ${integer} NOT NULL,
    attempt_count ${integer} NOT NULL,
    status_code ${integer},
    outcome ${text},
    started_at ${integer},
    duration_ms ${integer},
    error_message ${text},
    response_body ${bytes},
    PRIMARY KEY (tenant_ref, id)
  ) ${clustered};
  CREATE INDEX finished_by_event ON waybill.finished (event_id);
  CREATE INDEX unsuccessful ON waybill.finished (tenant_ref, status, id)
    WHERE status <> 'succeeded';

  CREATE TABLE waybill.attempts (
    event_id ${uuid} NOT NULL,
    delivery_id ${uuid} NOT NULL,
    number ${integer} NOT NULL,
    status_code ${integer},
    outcome ${text} NOT NULL,
    started_at ${integer} NOT NULL,
    duration_ms ${integer} NOT NULL,
    error_message ${text},
    response_body ${bytes},
    PRIMARY KEY (event_id, delivery_id, number)
  );

  CREATE TABLE waybill.redeliveries (
    event_id ${uuid} NOT NULL,
    endpoint_ref ${integer} NOT NULL,
    number ${integer} NOT NULL,
    PRIMARY KEY (event_id, endpoint_ref, number)
  ) ${clustered};

  -- A cycle is kept as long as its tenant, so that no report, however late, repeats a notice.
  CREATE TABLE waybill.credit_cycles (
    tenant_ref ${integer} NOT NULL,
    cycle_id ${text} NOT NULL,
    place ${uuid} NOT NULL,
    version ${integer} NOT NULL,
    granted ${integer} NOT NULL,
    consumed ${integer} NOT NULL,
    notified ${text} NOT NULL,
    updated_at ${integer} NOT NULL,
    PRIMARY KEY (tenant_ref, cycle_id)
  ) ${clustered};
  CREATE INDEX credit_cycles_in_order ON waybill.credit_cycles (tenant_ref, place);

  CREATE TABLE waybill.credit_settings (
    tenant_ref ${integer} PRIMARY KEY,
    settings ${text} NOT NULL
  );

  CREATE TABLE waybill.mail (
    id ${uuid} PRIMARY KEY,
    tenant_ref ${integer} NOT NULL,
    message ${text} NOT NULL,
    due_at ${integer} NOT NULL,
    claims ${integer} NOT NULL DEFAULT 0
  );
  CREATE INDEX mail_queue ON waybill.mail (due_at, id);
  CREATE INDEX mail_by_tenant ON waybill.mail (tenant_ref);
`;

/** Forward only. A database's version is how many of these it has run. */
export const MIGRATIONS: readonly Migration[] = [core, documentTables, statsTables];

/**
 * The oldest release that works on the schema which these migrations leave. A migration that only
 * adds keeps it, so that nodes which share a database can be upgraded one at a time.
 */
export const OLDEST_USABLE_RELEASE = "0.1.0";
