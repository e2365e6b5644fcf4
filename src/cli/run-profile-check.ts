import { readProfileFiles } from "../endpoints/profile-files.js";
import { generateSecret } from "../profiles/secret.js";
import { signedFixture } from "../receiver/fixture.js";
import { Output } from "./shared/output.js";

export async function runProfileCheck(file: string): Promise<void> {
  for (const profile of readProfileFiles([file])) {
    const secret = generateSecret(profile);
    const { headers, body } = signedFixture({ profile, secret, ...profile.testEvent });
    const lines = [
      `The profile ${profile.name} is valid. With the secret ${secret}, a test is:`,
      "",
      ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
      "",
      body,
    ];
    await new Output(false).text(lines.join("\n"));
  }
}
