import type { Dialect } from "../migrations.js";

/** A histogram's columns count the attempts that took under 8 ms, under 16, and so on, and the rest. */
export const LATENCY_COLUMNS = Array.from({ length: 13 }, (_, index) => `latency_${index}`);

export const statsTables = ({ integer, text, clustered }: Dialect): string => `
  -- An endpoint's attempts in one minute, hour or day. Time leads the key, so that the rows which
  -- are being added to share a few pages, however many tenants there are.
  CREATE TABLE waybill.rollups (
    span ${integer} NOT NULL,
    start ${integer} NOT NULL,
    tenant_ref ${integer} NOT NULL,
    endpoint_ref ${integer} NOT NULL,
    longest_ms ${integer} NOT NULL,
    total_ms ${integer} NOT NULL,
    succeeded ${integer} NOT NULL,
    failed ${integer} NOT NULL,
    given_up ${integer} NOT NULL,
    ${LATENCY_COLUMNS.map((name) => `${name} ${integer} NOT NULL,`).join(" ")}
    PRIMARY KEY (span, start, tenant_ref, endpoint_ref)
  ) ${clustered};

  CREATE TABLE waybill.endpoint_health (
    tenant_ref ${integer} NOT NULL,
    endpoint_ref ${integer} NOT NULL,
    last_at ${integer} NOT NULL,
    last_outcome ${text} NOT NULL,
    last_status_code ${integer},
    last_success_at ${integer},
    streak ${integer} NOT NULL,
    failing_since ${integer},
    marks ${text} NOT NULL,
    PRIMARY KEY (tenant_ref, endpoint_ref)
  ) ${clustered};

  -- Finds an endpoint's oldest retry. A delivery that succeeds at once never enters it.
  CREATE INDEX pending_retries ON waybill.pending (endpoint_ref, epoch, id) WHERE attempt_count > 0;
`;
