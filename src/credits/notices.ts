import { detailsOf } from "../directory/tenant.js";
import { type Notice, oneLine } from "../mail/message.js";
import type { CreditEvent } from "./rules.js";
import { type Account, recipientsOf } from "./settings.js";

export const MAIL_PROBLEMS = {
  smtp_not_configured:
    "No mail can be sent, since this server has no mail server (--smtp-url). Events still go to endpoints.",
  no_recipients:
    "Nobody can be mailed, not even when the credits run out. Add recipients, or give the tenant a contact_email.",
  no_warning_recipients:
    "Nobody is mailed a warning: the tenant's contact_email hears only of exhaustion. Add recipients.",
};

export type MailProblem = keyof typeof MAIL_PROBLEMS;

/** Why mail that the tenant may expect would reach nobody. */
export function mailProblemOf(account: Account, canSend: boolean): MailProblem | undefined {
  if (!canSend) return "smtp_not_configured";
  if (recipientsOf(account, "credit.exhausted").length === 0) return "no_recipients";
  const { warning_emails, recipients } = account.settings;
  return warning_emails && recipients.length === 0 ? "no_warning_recipients" : undefined;
}

export function noticeOf(account: Account, { type, data }: CreditEvent): Notice {
  const name = oneLine(detailsOf(account.tenant).name ?? "") || account.tenant.id;
  const isExhausted = type === "credit.exhausted";
  const news = isExhausted
    ? `${name} has run out of credits`
    : `${name} has used ${data.threshold_percent}% of its credits`;
  const lines = [
    `${news}.`,
    "",
    `Cycle: ${oneLine(data.cycle_id)}`,
    `Granted: ${data.granted.toLocaleString("en")}`,
    `Consumed: ${data.consumed.toLocaleString("en")}`,
    `Remaining: ${Math.max(data.granted - data.consumed, 0).toLocaleString("en")}`,
    "",
    isExhausted
      ? "This notice is sent once a cycle, and cannot be turned off."
      : "An administrator can change or turn off these warnings in the credit settings.",
  ];
  return { recipients: recipientsOf(account, type), subject: news, text: `${lines.join("\n")}\n` };
}
