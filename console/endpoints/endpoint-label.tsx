import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Endpoint } from "waybill/client";
import { endpointName, NO_URL } from "./naming.js";

interface EndpointLabelProps extends Pick<Endpoint, "id" | "name" | "url"> {
  tenant: string;
}

/** An endpoint as the first cell of a row that leads to it. */
export function EndpointLabel({ tenant, id, ...endpoint }: EndpointLabelProps): ReactNode {
  return (
    <>
      <Link
        to="/tenants/$tenant/endpoints/$endpoint"
        params={{ tenant, endpoint: id }}
        className="row-link clipped"
      >
        {endpointName(endpoint)}
      </Link>
      <span className="clipped muted small">{endpoint.url ?? NO_URL}</span>
    </>
  );
}
