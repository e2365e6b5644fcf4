export const PLATFORM_ROLES = ["operator", "reporter", "metrics"] as const;
export const TENANT_ROLES = ["admin", "reader", "results"] as const;

export type PlatformRole = (typeof PLATFORM_ROLES)[number];
export type TenantRole = (typeof TENANT_ROLES)[number];
export type Role = PlatformRole | TenantRole;

/** Who presented a key. */
export interface Caller {
  readonly role: Role;
  /** Null for the platform's own keys. */
  readonly tenantId: string | null;
  /** Null for the key in `WAYBILL_OPERATOR_KEY`. */
  readonly keyId: string | null;
  /** Present for a console session. `keyId` is then the key that made it, if one did. */
  readonly session?: {
    readonly hash: string;
    readonly expiresAt: number;
    /** Made by whoever holds the data, with no key. */
    readonly isFromData: boolean;
  };
}
