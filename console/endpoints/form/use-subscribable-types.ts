import type { EventType } from "waybill/client";
import { isOperational, OPERATOR_TENANT, useEventTypes, useProfiles } from "../../api/queries.js";
import { useTenantId } from "../../session/use-tenant-id.js";
import type { Query } from "../../ui/loaded.js";

/** The catalogue without its tests, which need no subscription. The operator gets only its own. */
export function useSubscribableTypes(): Query<EventType[]> {
  const { data, error, refetch } = useEventTypes();
  const tests = useProfiles().data?.map((profile) => profile.test_event_type);
  const isOperators = useTenantId() === OPERATOR_TENANT;
  const isOffered = ({ name }: EventType): boolean =>
    isOperators ? isOperational(name) : !tests?.includes(name);
  return { data: tests && data?.filter(isOffered), error, refetch };
}
