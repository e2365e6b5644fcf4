import { Link, useParams } from "@tanstack/react-router";
import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import type { Endpoint, Profile } from "waybill/client";
import { useEndpoints, useProfiles } from "../api/queries.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { MissingPage } from "../shell/dead-ends.js";
import { Loaded } from "../ui/loaded.js";

export interface EndpointProps {
  endpoint: Endpoint;
  profile: Profile;
}

/** The endpoint that the address names, once it and its profile have come. */
export function useEndpointOfPage(): EndpointProps | undefined {
  const { endpoint: id } = useParams({ strict: false });
  const endpoint = useEndpoints().data?.find((candidate) => candidate.id === id);
  const profile = useProfiles().data?.find(({ name }) => name === endpoint?.profile);
  return endpoint && profile && { endpoint, profile };
}

export function WithEndpoint({
  page: Content,
}: {
  page: (props: EndpointProps) => ReactNode;
}): ReactNode {
  const found = useEndpointOfPage();
  const endpoints = useEndpoints();
  const profiles = useProfiles();
  if (found) return <Content {...found} />;
  return (
    <Loaded query={endpoints}>
      {() => <Loaded query={profiles}>{() => <MissingPage what="endpoint" />}</Loaded>}
    </Loaded>
  );
}

export function BackToEndpoints(): ReactNode {
  return (
    <Link
      to="/tenants/$tenant/endpoints"
      params={{ tenant: useTenantId() }}
      activeOptions={{ exact: true }}
    >
      <ChevronLeft />
      All endpoints
    </Link>
  );
}
