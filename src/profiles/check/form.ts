import { HEADER_NAME } from "../header-names.js";
import {
  ANY_OBJECT,
  FLAG,
  listOf,
  members,
  oneOf,
  optional,
  orNull,
  type Rule,
  seconds,
  text,
  wholeNumber,
} from "./rules.js";

/** Below this, whoever has seen one request can try every secret. */
const SHORTEST_SECRET = 8;

export const HeaderName = text(HEADER_NAME, "a header's name, such as X-Acme-Signature");
export const HeaderText = text(
  /^[!-~]([ -~]{0,1022}[!-~])?$/,
  "one line of printable ASCII in quotes, with no space around it",
);

const Prefix = text(
  /^([!-~][ -~]{0,63})?$/,
  'at most 64 printable ASCII characters that start with no space, or ""',
);
const Statuses = listOf(
  text(
    /^[13-9](\d\d|xx)$/,
    'a status or class in quotes, such as "429" or "5xx", other than a 2xx',
  ),
  0,
  100,
);

/** Each field of a profile, taken alone. An endpoint's own settings have the same limits. */
export const FORM: Rule = members({
  name: text(
    /^[a-z][a-z0-9_-]{0,63}$/,
    "1 to 64 lower-case letters, digits, _ or -, with a letter first",
  ),
  secret: members({
    prefix: Prefix,
    encoding: oneOf("base64", "base64-unpadded", "base64url-unpadded", "hex"),
    key: oneOf("decoded", "text"),
    minLength: wholeNumber(SHORTEST_SECRET, 1024),
    maxLength: wholeNumber(SHORTEST_SECRET, 1024),
  }),
  signedText: text(/^[\n -~]{1,256}$/, 'ASCII text such as "{timestamp}.{body}"'),
  signature: members({
    header: HeaderName,
    separator: text(
      /^(?![\w+/=])[ -~]$/,
      'one character that no signature holds, such as "," or " "',
    ),
    timestampPrefix: optional(Prefix),
    prefix: Prefix,
    encoding: oneOf("hex", "base64"),
    hash: optional(oneOf("sha256", "sha512", "sha1")),
  }),
  headers: optional(ANY_OBJECT),
  headerFamilies: optional(
    listOf(
      text(/^[\w-]{1,64}-$/, 'the start of a header\'s name up to a "-", such as X-Acme-'),
      0,
      20,
    ),
  ),
  userAgent: optional(HeaderText),
  contentType: optional(
    text(
      /^application\/([\w.-]{1,100}\+)?json(; ?charset=utf-8)?$/i,
      'a type of JSON, such as "application/json; charset=utf-8"',
    ),
  ),
  envelope: orNull(
    members({
      members: ANY_OBJECT,
      versionMember: optional(text(/./, "a member's name")),
      idMatchesHeader: optional(FLAG),
      flattensBuiltInEvents: optional(FLAG),
    }),
    "a body that is the event's data alone",
  ),
  defaultEventTypes: optional(
    listOf(
      text(
        /^(?=.{1,256}$)([\w-]+\.)*([\w-]+|\*)$/,
        "an event type, or a pattern such as invoice.* or *",
      ),
      1,
      256,
    ),
  ),
  testEvent: optional(
    members({
      type: text(/^(?=.{1,256}$)[\w-]+(\.[\w-]+)*$/, "an event type, such as endpoint.test"),
      data: ANY_OBJECT,
    }),
  ),
  timeoutSeconds: optional(seconds(1, 60)),
  retrySchedule: optional(listOf(seconds(0.1, 604_800), 0, 20)),
  statuses: optional(members({ retry: Statuses, disable: Statuses })),
  defaultOverlapSeconds: optional(
    orNull(seconds(0, 31_536_000), "a rotation that takes effect at once"),
  ),
  editCancelsPending: optional(FLAG),
  allowsUnsigned: optional(FLAG),
  urlRules: optional(
    members({
      port: optional(wholeNumber(1, 65_535)),
      noIpLiteral: optional(FLAG),
      noQuery: optional(FLAG),
    }),
  ),
});
