export const ACTIONS = [
  "tenant.created",
  "tenant.updated",
  "tenant.erased",
  "endpoint.created",
  "endpoint.updated",
  "endpoint.deleted",
  "secret.rotated",
  "secret.cleared",
  "key.created",
  "key.revoked",
  "credit_settings.updated",
  "event_type.stored",
  "event_type.deleted",
  "profile.stored",
  "profile.deleted",
  "master_key.rotated",
  "master_key.retired",
] as const;

export type Action = (typeof ACTIONS)[number];
