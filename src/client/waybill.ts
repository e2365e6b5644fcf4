import { AuditLog } from "./resources/audit-log.js";
import { ConsoleAccess } from "./resources/console.js";
import { Credits } from "./resources/credits.js";
import { Deliveries } from "./resources/deliveries.js";
import { Documents } from "./resources/documents.js";
import { Endpoints } from "./resources/endpoints.js";
import { EventTypes } from "./resources/event-types.js";
import { Events } from "./resources/events.js";
import { Explanations } from "./resources/explanations.js";
import { Keys } from "./resources/keys.js";
import { Links } from "./resources/links.js";
import { MasterKey } from "./resources/master-key.js";
import { PlatformKeys } from "./resources/platform-keys.js";
import { Profiles } from "./resources/profiles.js";
import { Pull } from "./resources/pull.js";
import { Reference } from "./resources/reference.js";
import { Statistics } from "./resources/stats.js";
import { Tasks } from "./resources/tasks.js";
import { Tenants } from "./resources/tenants.js";
import { type ClientOptions, Transport } from "./transport.js";

/** The API of one Waybill server, as one key may call it. */
export class Waybill {
  readonly tenants: Tenants;
  readonly credits: Credits;
  readonly keys: Keys;
  readonly platformKeys: PlatformKeys;
  readonly masterKey: MasterKey;
  readonly auditLog: AuditLog;
  readonly endpoints: Endpoints;
  readonly events: Events;
  readonly deliveries: Deliveries;
  readonly stats: Statistics;
  readonly explanations: Explanations;
  readonly console: ConsoleAccess;
  readonly profiles: Profiles;
  readonly reference: Reference;
  readonly eventTypes: EventTypes;
  readonly pull: Pull;
  readonly documents: Documents;
  readonly tasks: Tasks;
  readonly links: Links;

  constructor(options: ClientOptions) {
    const transport = new Transport(options);
    this.tenants = new Tenants(transport);
    this.credits = new Credits(transport);
    this.keys = new Keys(transport);
    this.platformKeys = new PlatformKeys(transport);
    this.masterKey = new MasterKey(transport);
    this.auditLog = new AuditLog(transport);
    this.endpoints = new Endpoints(transport);
    this.events = new Events(transport);
    this.deliveries = new Deliveries(transport);
    this.stats = new Statistics(transport);
    this.explanations = new Explanations(transport);
    this.console = new ConsoleAccess(transport);
    this.profiles = new Profiles(transport);
    this.reference = new Reference(transport);
    this.eventTypes = new EventTypes(transport);
    this.pull = new Pull(transport);
    this.documents = new Documents(transport);
    this.tasks = new Tasks(transport);
    this.links = new Links(transport);
  }
}
