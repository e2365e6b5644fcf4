import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/profiles.js";
import type { Profile as WholeProfile } from "../../profiles/profile.js";
import { path } from "../address.js";
import type { Listing } from "../listing.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";

export type Profile = Static<typeof schemas.ProfileAnswer>;
export type ProfileFile = WholeProfile;

export class Profiles extends Resource {
  list(options?: CallOptions): Listing<Profile> {
    return this.listing({ path: "/profiles" }, options);
  }

  /** The whole profile, which the receiver kit takes as its `profile`. */
  async get(name: string, options?: CallOptions): Promise<ProfileFile> {
    return this.transport.json({ method: "GET", path: path`/profiles/${name}` }, options);
  }

  async delete(name: string, options?: CallOptions): Promise<void> {
    return this.transport.json({ method: "DELETE", path: path`/profiles/${name}` }, options);
  }
}
