import type { Stage } from "./stage.js";

const TENANT = "initech";
const GRANTED = 1000;

interface Reported {
  events: { id: string; type: string }[];
}

/** A balance passes a threshold, and the warning goes out once. */
export async function creditScene(stage: Stage): Promise<void> {
  stage.heading(
    `The tenant "${TENANT}" has ${GRANTED} credits, and wants warnings at 75% and 90%.`,
  );
  const path = `/tenants/${TENANT}`;
  await stage.call("PUT", path, { name: "Initech" });
  await stage.call("PUT", `${path}/credit-settings`, { thresholds: [75, 90] });
  const receiver = await stage.addReceiver(TENANT, "pdfscribe", { event_types: ["credit.*"] });
  const report = (consumed: number): Promise<Reported> =>
    stage.call("PUT", `${path}/credits`, { cycle_id: "march", granted: GRANTED, consumed });

  stage.confirm((await report(600)).events.length === 0, "600 consumed: no event");
  const [warning] = (await report(780)).events;
  const arrival = await receiver.next();
  stage.confirm(
    arrival.id === warning?.id && arrival.type === "credit.threshold_reached",
    `780 consumed: ${arrival.type} ${JSON.stringify(arrival.payload.data)}`,
  );
  stage.confirm(
    (await report(780)).events.length === 0,
    "the same report again: no second warning",
  );
  stage.say("With --smtp-url, the warning is also mailed to the tenant's recipients.");
}
