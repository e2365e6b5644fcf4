import { showKey } from "../api/routes/keys.js";
import { commandUser } from "../audit/actor.js";
import { systemClock } from "../base/clock.js";
import { Ids } from "../base/ids.js";
import type { NewKey } from "../client/index.js";
import { PLATFORM_REF } from "../store/keys.js";
import { type KeyRequest, Keys } from "../tenants/keys.js";
import { visit, type Whereabouts } from "./visit.js";

export function createPlatformKey(where: Whereabouts, request: KeyRequest): Promise<NewKey> {
  return visit(where, async (database) => {
    const made = await new Keys(database, new Ids(systemClock)).create(
      PLATFORM_REF,
      request,
      commandUser(),
    );
    return { ...showKey(made), key: made.key };
  });
}
