import { Type } from "@sinclair/typebox";
import { MAIL_PROBLEMS, type MailProblem } from "../../credits/notices.js";
import { DescribedTime, Email, Label } from "./common.js";
import { REPORTED } from "./documents.js";
import { Closed, EXPECTED, Flag, NOT_HERE, Nullable, OneOf } from "./keywords.js";

const Amount = Type.Integer({
  minimum: 0,
  maximum: Number.MAX_SAFE_INTEGER,
  [EXPECTED]: "a whole number from 0 to 9,007,199,254,740,991",
});

const Threshold = Type.Integer({
  minimum: 1,
  maximum: 99,
  [EXPECTED]: "a whole percentage from 1 to 99 (exhaustion, at 100, is always reported)",
});

const SETTINGS = {
  thresholds: Type.Array(Threshold, {
    minItems: 2,
    maxItems: 4,
    description: "Increasing percentages of the credits granted. The default is 50 and 90.",
    [EXPECTED]: "a list of two to four increasing whole percentages, such as [50, 90]",
  }),
  warning_emails: Flag("Whether warnings are mailed. Exhaustion always is."),
  recipients: Type.Array(Email, {
    maxItems: 10,
    [EXPECTED]: "a list of at most 10 email addresses",
  }),
};

export const CreditsInput = Closed(
  { cycle_id: Label, granted: Amount, consumed: Amount },
  { [NOT_HERE]: { remaining: "Report the cycle's totals, granted and consumed." } },
);

export const CreditsAnswer = Closed(
  {
    ...CreditsInput.properties,
    remaining: Amount,
    consumed_percent: Type.Integer({ description: "Rounded down, and at most 100." }),
    thresholds_reached: Type.Array(Type.Integer(), {
      description: "Those that have had their notice in this cycle; 100 is exhaustion.",
    }),
    created_at: DescribedTime("When the cycle was first reported."),
    updated_at: DescribedTime("When a report last changed it."),
  },
  { title: "Credits" },
);

export const ReportedCredits = Closed(
  { ...CreditsAnswer.properties, ...REPORTED },
  { title: "ReportedCredits" },
);

export const CreditSettingsInput = Closed(
  {
    thresholds: Type.Optional(SETTINGS.thresholds),
    warning_emails: Type.Optional(SETTINGS.warning_emails),
    recipients: Type.Optional(SETTINGS.recipients),
  },
  { [NOT_HERE]: { mail: "It follows from the settings, so leave it out." } },
);

export const CreditSettingsAnswer = Closed(
  {
    ...SETTINGS,
    mail: Closed({
      warnings_to: Type.Array(Email, { description: "Who is mailed a warning." }),
      exhaustion_to: Type.Array(Email, { description: "Who is mailed when the credits run out." }),
      problem: Nullable(
        Closed({
          code: OneOf(Object.keys(MAIL_PROBLEMS) as MailProblem[]),
          message: Type.String(),
        }),
        { description: "Why mail would reach nobody." },
      ),
    }),
  },
  { title: "CreditSettings" },
);
