import { createSecretKey, type KeyObject } from "node:crypto";
import { mac, signedPrefixTemplate } from "./mac.js";
import { perProfile } from "./per-profile.js";
import type { Profile } from "./profile.js";
import { compileTemplate, type FieldReaders } from "./template.js";

export type SigningKey = KeyObject;

export interface Message {
  eventId: string;
  eventType: string;
  deliveryId: string;
  tenantId: string;
  endpointId: string;
  /** Seconds since the epoch. */
  timestamp: number;
  keyVersion: number;
  body: Buffer;
}

export const MESSAGE_FIELDS: FieldReaders<Message> = new Map<string, (message: Message) => string>([
  ["{event_id}", (message) => message.eventId],
  ["{event_type}", (message) => message.eventType],
  ["{delivery_id}", (message) => message.deliveryId],
  ["{tenant_id}", (message) => message.tenantId],
  ["{endpoint_id}", (message) => message.endpointId],
  ["{timestamp}", (message) => String(message.timestamp)],
  ["{key_version}", (message) => String(message.keyVersion)],
]);

export function prepareKey(bytes: Buffer): SigningKey {
  return createSecretKey(bytes);
}

/** The profile's headers as `[name, value, ...]`. With no keys there is no signature header. */
export function signedHeaders(
  profile: Profile,
  message: Message,
  keys: readonly SigningKey[],
): string[] {
  const { headers, signedPrefix } = templatesOf(profile);
  const list: string[] = [];
  for (const header of headers) list.push(header.name, header.render(message));
  if (keys.length === 0) return list;

  const { header, separator, timestampPrefix, prefix } = profile.signature;
  const signed = signedPrefix(message);
  let value = timestampPrefix === undefined ? "" : timestampPrefix + message.timestamp;
  for (const key of keys) {
    if (value !== "") value += separator;
    value += prefix + mac(profile, key, signed, message.body);
  }
  list.push(header, value);
  return list;
}

/** Whether the profile sets a header of this name, or keeps its family, in any letter case. */
export function managesHeader(profile: Profile, name: string): boolean {
  const wanted = name.toLowerCase();
  const own = [profile.signature.header, ...Object.keys(profile.headers)];
  return (
    own.some((header) => header.toLowerCase() === wanted) ||
    profile.headerFamilies.some((family) => wanted.startsWith(family.toLowerCase()))
  );
}

const templatesOf = perProfile((profile) => ({
  signedPrefix: compileTemplate(signedPrefixTemplate(profile), MESSAGE_FIELDS),
  headers: Object.entries(profile.headers).map(([name, template]) => ({
    name,
    render: compileTemplate(template, MESSAGE_FIELDS),
  })),
}));
