import { perProfile } from "./per-profile.js";
import type { Envelope, Profile } from "./profile.js";
import { compileTemplate, type FieldReaders } from "./template.js";

export interface EnvelopeEvent {
  id: string;
  type: string;
  /** Milliseconds since the epoch. */
  createdAt: number;
  tenantId: string;
  resourceId: string | null;
  /** A JSON object's bytes, which reach the receiver unchanged. */
  data: Buffer;
  /** Whether Waybill caused the event, so that no member of `data` has an envelope member's name. */
  builtIn: boolean;
}

type Renderer = (event: EnvelopeEvent) => Buffer;

const DATA = '"{data}"';
const DATA_MEMBER = /,"[^"]*":"\{data\}"/;
const OPENING_BRACE = 0x7b;
const CLOSING_BRACE = 0x7d;
const QUOTE = 0x22;

const EVENT_FIELDS: FieldReaders<EnvelopeEvent> = new Map<string, (event: EnvelopeEvent) => string>(
  [
    ['"{event_id}"', (event) => JSON.stringify(event.id)],
    ['"{event_type}"', (event) => JSON.stringify(event.type)],
    ['"{tenant_id}"', (event) => JSON.stringify(event.tenantId)],
    ['"{resource_id}"', (event) => JSON.stringify(event.resourceId)],
    ['"{created_at}"', (event) => quotedTime(event.createdAt)],
    ['"{created_at_seconds}"', (event) => String(Math.floor(event.createdAt / 1000))],
  ],
);

/** What a value in an envelope can stand for. */
export const EVENT_FIELD_NAMES: readonly string[] = [DATA, ...EVENT_FIELDS.keys()].map((quoted) =>
  JSON.parse(quoted),
);

/** The request body. The result may share memory with `event.data`. */
export function renderBody(profile: Profile, event: EnvelopeEvent): Buffer {
  return rendererOf(profile)(event);
}

const rendererOf = perProfile(({ envelope }): Renderer => {
  return envelope ? compileEnvelope(envelope) : (event) => event.data;
});

function compileEnvelope(envelope: Envelope): Renderer {
  const template = JSON.stringify(envelope.members);
  const wrap = compileAround(template.split(DATA));
  if (!envelope.flattensBuiltInEvents) return (event) => wrap(event, event.data);

  const [before = "", after = ""] = template.split(DATA_MEMBER);
  const wrapMembers = compileAround([`${before},`, after]);
  const wrapNothing = compileTemplate(before + after, EVENT_FIELDS);
  return (event) => {
    const { data } = event;
    if (!event.builtIn) return wrap(event, data);
    // An object with any member has a quoted name.
    if (!data.includes(QUOTE)) return Buffer.from(wrapNothing(event));
    const members = data.subarray(data.indexOf(OPENING_BRACE) + 1, data.lastIndexOf(CLOSING_BRACE));
    return wrapMembers(event, members);
  };
}

function compileAround([before = "", after = ""]: string[]): (
  event: EnvelopeEvent,
  middle: Buffer,
) => Buffer {
  const renderHead = compileTemplate(before, EVENT_FIELDS);
  const renderTail = compileTemplate(after, EVENT_FIELDS);
  return (event, middle) => {
    const head = renderHead(event);
    const tail = renderTail(event);
    const headLength = Buffer.byteLength(head);
    const body = Buffer.allocUnsafe(headLength + middle.length + Buffer.byteLength(tail));
    body.write(head);
    body.set(middle, headLength);
    body.write(tail, headLength + middle.length);
    return body;
  };
}

let lastTime = Number.NaN;
let lastQuotedTime = "";

// Under load many events in a row share a millisecond, and printing a date is the dearest field.
function quotedTime(time: number): string {
  if (time !== lastTime) {
    lastQuotedTime = `"${new Date(time).toISOString()}"`;
    lastTime = time;
  }
  return lastQuotedTime;
}
