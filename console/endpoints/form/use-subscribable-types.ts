import type { EventType } from "waybill/client";
import { useEventTypes, useProfiles } from "../../api/queries.js";
import type { Query } from "../../ui/loaded.js";

/** The catalogue without its tests, which need no subscription. */
export function useSubscribableTypes(): Query<EventType[]> {
  const { data, error, refetch } = useEventTypes();
  const tests = useProfiles().data?.map((profile) => profile.test_event_type);
  return { data: tests && data?.filter(({ name }) => !tests.includes(name)), error, refetch };
}
