/** A verified event, of which only the body matters. */
export interface EventWithPayload {
  payload: object;
}

/** A member of an event's data, which an envelope keeps under `data` or at its top level. */
export function eventMember({ payload }: EventWithPayload, name: string): unknown {
  const members = payload as { data?: Record<string, unknown> | null } & Record<string, unknown>;
  return members.data?.[name] ?? members[name];
}
