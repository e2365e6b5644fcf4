import { createHmac, type KeyObject } from "node:crypto";
import type { Profile } from "./profile.js";

/** The part of a profile's signed text that comes before the body. */
export function signedPrefixTemplate(profile: Profile): string {
  return profile.signedText.slice(0, -"{body}".length);
}

/** One signature, as the profile writes it after its `v1=` or the like. */
export function mac(
  profile: Profile,
  key: KeyObject | Buffer,
  signedPrefix: string,
  body: Uint8Array | string,
): string {
  return createHmac(profile.signature.hash ?? "sha256", key)
    .update(signedPrefix)
    .update(body)
    .digest(profile.signature.encoding);
}
