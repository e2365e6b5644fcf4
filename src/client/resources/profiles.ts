import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/profiles.js";
import type { Listing } from "../listing.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";

export type Profile = Static<typeof schemas.ProfileAnswer>;

export class Profiles extends Resource {
  list(options?: CallOptions): Listing<Profile> {
    return this.listing({ path: "/profiles" }, options);
  }
}
