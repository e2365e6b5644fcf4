export type JsonValue =
  string | number | boolean | null | JsonValue[] | { [name: string]: JsonValue };

/** Everything that a receiver can observe about a sender, as plain JSON data. */
export interface Profile {
  name: string;
  secret: SecretForm;
  /** What the HMAC covers: a template of message fields that ends with `{body}`. */
  signedText: string;
  signature: SignatureForm;
  /** The other headers. Each value is one message field, such as `{event_id}`, or fixed text. */
  headers: Record<string, string>;
  /** Families of header names that the profile keeps for itself, such as `Webhook-`. */
  headerFamilies: string[];
  /** Defaults to `Waybill/VERSION`. */
  userAgent?: string;
  /** Defaults to `application/json`. */
  contentType?: string;
  /** Null: the body is the event's data alone. */
  envelope: Envelope | null;
  defaultEventTypes: string[];
  testEvent: { type: string; data: object };
  timeoutSeconds: number;
  /** Seconds between attempts. */
  retrySchedule: number[];
  /** Statuses (`"429"`) and classes (`"5xx"`). A 2xx always acknowledges; `disable` beats `retry`. */
  statuses: { retry: string[]; disable: string[] };
  /** Null: a rotation takes effect at once. */
  defaultOverlapSeconds: number | null;
  /** Whether changing an endpoint's URL or headers cancels its pending deliveries. */
  editCancelsPending: boolean;
  allowsUnsigned: boolean;
  /** `noQuery` covers fragments too, and a bare `?` or `#`. */
  urlRules: { port?: number; noIpLiteral?: boolean; noQuery?: boolean };
}

export type SecretEncoding = "base64" | "base64-unpadded" | "base64url-unpadded" | "hex";

export interface SecretForm {
  /** A generated secret is the prefix, then 32 random bytes in the encoding. */
  prefix: string;
  encoding: SecretEncoding;
  /**
   * `decoded`: a secret has the generated form, the key is its bytes, and the lengths count bytes.
   * `text`: a secret is any text, the key is all of it in UTF-8, and the lengths count characters.
   */
  key: "decoded" | "text";
  minLength: number;
  maxLength: number;
}

/** The header is a list: the timestamp's entry if it has one, then one entry for each key. */
export interface SignatureForm {
  header: string;
  separator: string;
  timestampPrefix?: string;
  prefix: string;
  encoding: "hex" | "base64";
  /** The HMAC's hash function. Defaults to `sha256`. */
  hash?: "sha256" | "sha512" | "sha1";
}

export interface Envelope {
  /** The body, in order. A string that is one event field, such as `"{data}"`, stands for it. */
  members: { [name: string]: JsonValue };
  /** The member whose fixed value a receiver must recognise. */
  versionMember?: string;
  /** Whether a receiver rejects a body whose id differs from the id in the headers. */
  idMatchesHeader?: boolean;
  /** Whether a built-in event's members take the place of the member that holds `"{data}"`. */
  flattensBuiltInEvents?: boolean;
}
