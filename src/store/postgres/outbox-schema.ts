import { MIB } from "../../base/sizes.js";
import { MAX_DEPTH } from "../../json/refusals.js";
import { HINT_CHANNEL } from "./hints.js";

const MAX_DATA_MIB = 4;
const MAX_TEXT_LENGTH = 256;
/** "wayhint" in ASCII, as the key of an advisory lock. */
const HINT_LOCK = 0x77617968696e74n;
/** Bounded, since every lock takes room in a table that the whole server shares. */
const KEY_LOCKS_PER_TRANSACTION = 4;
const KEY_WAIT_MS = 250;
const KEY_POLL_MS = 10;

const TABLES = `
  CREATE TABLE waybill.outbox (
    id uuid PRIMARY KEY,
    tenant_ref bigint NOT NULL,
    type text COLLATE "C" NOT NULL,
    resource_id text COLLATE "C",
    idempotency_key text COLLATE "C",
    data bytea NOT NULL
  );
  -- Not unique: that would make a publish wait for any open transaction that has used its key.
  CREATE INDEX outbox_by_idempotency_key ON waybill.outbox (tenant_ref, idempotency_key)
    WHERE idempotency_key IS NOT NULL;
  -- A row lives for a moment, so compressing it is work for the caller that gains nothing.
  ALTER TABLE waybill.outbox ALTER data SET STORAGE EXTERNAL;

  CREATE TABLE waybill.outbox_rejected (
    LIKE waybill.outbox,
    code text COLLATE "C" NOT NULL,
    message text COLLATE "C" NOT NULL,
    PRIMARY KEY (id)
  );

  CREATE INDEX outbox_rejected_by_tenant ON waybill.outbox_rejected (tenant_ref, id);

  CREATE TABLE waybill.reserved_types (type text COLLATE "C" PRIMARY KEY);`;

const CHECK_LABEL = String.raw`
  CREATE FUNCTION waybill.check_label(name text, label text) RETURNS void LANGUAGE plpgsql AS $$
  BEGIN
    IF length(label) NOT BETWEEN 1 AND ${MAX_TEXT_LENGTH} OR label ~ '[\x01-\x1f\x7f]' THEN
      RAISE invalid_parameter_value USING MESSAGE = name ||
        ' must be NULL, or text of 1 to ${MAX_TEXT_LENGTH} characters with no control characters.';
    END IF;
  END $$;`;

/** Only the cast to json reads the text. Any operator of json would refuse an escaped NUL. */
const CHECK_DATA = String.raw`
  CREATE FUNCTION waybill.check_data(written text) RETURNS void LANGUAGE plpgsql AS $$
  DECLARE
    brackets text;
    cause text;
  BEGIN
    IF NOT starts_with(written, '{') THEN
      RAISE invalid_parameter_value USING MESSAGE = 'data must be a JSON object, such as {"id": 1}.';
    END IF;
    IF octet_length(written) > ${MAX_DATA_MIB * MIB} THEN
      RAISE program_limit_exceeded USING MESSAGE = format(
        'data is too large: it has %s bytes, and the limit is ${MAX_DATA_MIB} MiB. Send a link to the content instead.',
        octet_length(written));
    END IF;
    BEGIN
      PERFORM written::json;
      IF octet_length(written) - octet_length(replace(replace(written, '{', ''), '[', '')) <= ${MAX_DEPTH} THEN
        RETURN;
      END IF;
      brackets := replace(replace(written, '\\', ''), '\"', '');
      brackets := translate(regexp_replace(brackets, '(?:"[^"]*"|[^][{}"])+', '', 'g'), '{}', '[]');
      -- Each pass takes away the innermost level.
      FOR level IN 1..${MAX_DEPTH} LOOP
        brackets := replace(brackets, '[]', '');
        IF brackets = '' THEN RETURN; END IF;
      END LOOP;
    EXCEPTION
      WHEN invalid_text_representation THEN
        GET STACKED DIAGNOSTICS cause = PG_EXCEPTION_DETAIL;
        RAISE invalid_parameter_value USING MESSAGE =
          'data must be a JSON object, and is not valid JSON: ' || left(cause, 200);
      WHEN statement_too_complex THEN
        -- The parser ran out of stack.
        NULL;
    END;
    RAISE program_limit_exceeded USING MESSAGE =
      'data is nested too deep: the limit is ${MAX_DEPTH} levels. Flatten it, or send that part as a string.';
  END $$;`;

/** The fraction of the millisecond follows the version digit, so a caller's ids only increase. */
const NEW_ID = `
  CREATE FUNCTION waybill.new_id() RETURNS uuid LANGUAGE plpgsql AS $$
  DECLARE
    micros bigint := extract(epoch FROM clock_timestamp()) * 1000000;
  BEGIN
    RETURN lpad(to_hex(micros / 1000), 12, '0') || '7' || lpad(to_hex(micros % 1000), 3, '0')
      || right(gen_random_uuid()::text, 17);
  END $$;`;

/**
 * Gives a transaction that has just used the same key a moment to end, so that both callers get one
 * id. It only helps: a race that outlasts it is settled when the rows become events.
 */
const AWAIT_KEY = `
  CREATE FUNCTION waybill.await_key(key_hash bigint) RETURNS void LANGUAGE plpgsql AS $$
  DECLARE
    tally text := coalesce(current_setting('waybill.key_locks', true), '');
  BEGIN
    IF length(tally) >= ${KEY_LOCKS_PER_TRANSACTION} THEN RETURN; END IF;
    PERFORM set_config('waybill.key_locks', tally || '|', true);
    FOR poll IN 1..${KEY_WAIT_MS / KEY_POLL_MS} LOOP
      EXIT WHEN pg_try_advisory_xact_lock(key_hash);
      PERFORM pg_sleep(${KEY_POLL_MS / 1000});
    END LOOP;
  END $$;`;

/**
 * `anycompatible` takes a plain literal as text, and also json, with no cast and no overload. So
 * `data` may be of the caller's own type, and is never cast: that could run the caller's code as us.
 */
const PUBLISH = String.raw`
  CREATE FUNCTION waybill.publish(
    tenant text, type text, data anycompatible,
    resource_id text DEFAULT NULL, idempotency_key text DEFAULT NULL
  ) RETURNS uuid LANGUAGE plpgsql SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on
  SET enable_seqscan = off SET jit = off
  AS $$
  DECLARE
    written text := btrim(format('%s', data), E' \t\r\n');
    bytes bytea;
    owner bigint;
    first record;
    new_id uuid;
  BEGIN
    SELECT t.ref INTO owner FROM waybill.tenants t
    WHERE t.id = tenant COLLATE "C" AND t.erased_at IS NULL;
    IF NOT FOUND THEN
      RAISE foreign_key_violation USING MESSAGE = format(
        'Unknown tenant %L. Create the tenant with PUT /api/v1/tenants/{tenant}.', left(tenant, 200));
    END IF;
    IF type IS NULL OR length(type) > ${MAX_TEXT_LENGTH}
      OR type COLLATE "C" !~ '^[A-Za-z0-9_-]+([.][A-Za-z0-9_-]+)*$' THEN
      RAISE invalid_parameter_value USING MESSAGE =
        'type must be dot-separated words of letters, digits, _ and -, such as invoice.paid, and at most ${MAX_TEXT_LENGTH} characters.';
    END IF;
    IF EXISTS (SELECT FROM waybill.reserved_types r WHERE r.type = publish.type COLLATE "C")
      AND NOT EXISTS (SELECT FROM waybill.event_types o WHERE o.name = publish.type COLLATE "C") THEN
      RAISE reserved_name USING MESSAGE = format(
        'The type %L is reserved for a built-in event. Report what happened through the API, or publish a type of your own.',
        type);
    END IF;
    PERFORM waybill.check_label('resource_id', resource_id COLLATE "C"),
      waybill.check_label('idempotency_key', idempotency_key COLLATE "C"),
      waybill.check_data(written COLLATE "C");
    bytes := convert_to(written, 'UTF8');

    IF idempotency_key IS NOT NULL THEN
      PERFORM waybill.await_key(hashtextextended(idempotency_key COLLATE "C", owner));
      -- One statement reads both tables, so an event that moves between them is seen.
      SELECT held.id, (held.type, held.resource_id, held.data)
        IS NOT DISTINCT FROM (publish.type COLLATE "C", publish.resource_id COLLATE "C", bytes) AS is_same
      INTO first FROM (
        SELECT 1 AS rank, e.id, e.type, e.resource_id, e.data FROM waybill.events e
        WHERE e.tenant_ref = owner AND e.idempotency_key = publish.idempotency_key COLLATE "C"
        UNION ALL
        SELECT 2, o.id, o.type, o.resource_id, o.data FROM waybill.outbox o
        WHERE o.tenant_ref = owner AND o.idempotency_key = publish.idempotency_key COLLATE "C"
      ) held ORDER BY held.rank, held.id LIMIT 1;
      IF first.is_same THEN RETURN first.id; END IF;
      IF FOUND THEN
        RAISE unique_violation USING MESSAGE = format(
          'The idempotency key %L was used for an event with a different type, resource_id or data. Use a new key for a new event.',
          idempotency_key);
      END IF;
    END IF;

    new_id := waybill.new_id();
    INSERT INTO waybill.outbox VALUES (new_id, owner, type, resource_id, idempotency_key, bytes);
    -- Transactions that notify commit one after another, so only one at a time does. One that has
    -- notified cannot be prepared for a two-phase commit.
    IF current_setting('max_prepared_transactions') = '0' AND pg_try_advisory_xact_lock(${HINT_LOCK}) THEN
      PERFORM pg_notify('${HINT_CHANNEL}', 'outbox');
    END IF;
    RETURN new_id;
  END $$;`;

export const OUTBOX_SCHEMA = [TABLES, CHECK_LABEL, CHECK_DATA, NEW_ID, AWAIT_KEY, PUBLISH].join(
  "\n",
);
