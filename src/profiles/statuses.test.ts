import { expect, test } from "vitest";
import { PROFILE_NAMES } from "../../test/support/signed-requests.js";
import { resolveProfile } from "./built-in.js";
import { answerVerdict } from "./statuses.js";

test.each([
  [[200, 204, 299], "acknowledged acknowledged acknowledged acknowledged"],
  [[408, 409, 425, 429, 500, 503, 599], "retry retry retry retry"],
  [[101, 301, 307, 400, 401, 404, 422, 600, 999], "retry give_up give_up retry"],
  [[410], "disable give_up give_up retry"],
])("%j in the four profiles: %s", (statuses, verdicts) => {
  for (const status of statuses) {
    const each = PROFILE_NAMES.map((name) => answerVerdict(resolveProfile(name), status));
    expect(each.join(" ")).toBe(verdicts);
  }
});
