export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,128}$/;

const MANAGED = new Set([
  "connection",
  "content-encoding",
  "content-length",
  "content-type",
  "expect",
  "host",
  "http2-settings",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "trailers",
  "transfer-encoding",
  "upgrade",
  "user-agent",
]);

/** Whether HTTP or Waybill decides this header, whatever the profile. */
export function isManagedHeader(name: string): boolean {
  return MANAGED.has(name.toLowerCase());
}
