import type { Clock } from "../base/clock.js";
import type { Ids } from "../base/ids.js";
import type { Log } from "../base/log.js";
import type { Catalogue } from "../catalogue/own/catalogue.js";
import type { Credits } from "../credits/credits.js";
import type { Directory } from "../directory/directory.js";
import type { Profiles } from "../directory/profiles.js";
import type { Reports } from "../documents/reports/reports.js";
import type { Endpoints } from "../endpoints/endpoints.js";
import type { Intake } from "../events/intake.js";
import type { Redeliveries } from "../history/redelivery.js";
import type { RequestLimits } from "../limits/request-limits.js";
import type { Mailer } from "../mail/mailer.js";
import type { Meters } from "../metrics/meters.js";
import type { Pulls } from "../pull/pulls.js";
import type { MasterKeys } from "../rotation/master-keys.js";
import type { Tallies } from "../stats/tallies.js";
import type { Database } from "../store/database.js";
import type { Keys } from "../tenants/keys.js";
import type { Sessions } from "../tenants/sessions.js";
import type { Tenants } from "../tenants/tenants.js";
import type { Branding } from "./console/branding.js";

/** What routes work with. */
export interface Services {
  readonly clock: Clock;
  readonly ids: Ids;
  readonly log: Log;
  readonly database: Database;
  readonly profiles: Profiles;
  readonly catalogue: Catalogue;
  readonly directory: Directory;
  readonly meters: Meters;
  readonly limits: RequestLimits;
  readonly keys: Keys;
  readonly masterKeys: MasterKeys;
  readonly sessions: Sessions;
  readonly branding: Branding;
  /** `--public-url`, or else where the server listens. */
  publicUrl(): string;
  readonly tenants: Tenants;
  readonly endpoints: Endpoints;
  readonly credits: Credits;
  readonly mailer: Mailer;
  readonly intake: Intake;
  readonly tallies: Tallies;
  readonly reports: Reports;
  readonly pulls: Pulls;
  readonly redeliveries: Redeliveries;
}
