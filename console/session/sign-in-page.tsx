import { type ReactNode, useState } from "react";
import { FieldError, hasStatus, isOneFailureTooMany } from "../api/errors.js";
import { BrandMark } from "../shell/brand-mark.js";
import { usePageTitle } from "../shell/page.js";
import { Callout } from "../ui/callout.js";
import { TextField } from "../ui/fields.js";
import { Form, SubmitButton } from "../ui/form.js";
import { signIn } from "./sign-in.js";
import "./sign-in-page.css";

async function signInWithKey(key: string): Promise<void> {
  if (!key.trim()) throw new FieldError("token", "Paste an API key.");
  await signIn(key).catch((error: Error) => {
    if (hasStatus(error, 401))
      throw new FieldError("token", "This key is wrong, or has been revoked.");
    if (hasStatus(error, 403))
      throw new FieldError("token", "Use an admin, reader or operator key.");
    if (isOneFailureTooMany(error))
      throw new FieldError(
        "token",
        "This key is wrong, and too many wrong ones have come from your address. A right key still works at once.",
      );
    throw error;
  });
}

export function SignInPage({ notice }: { notice: string | undefined }): ReactNode {
  const [key, setKey] = useState("");
  usePageTitle("Sign in");
  return (
    <main className="sign-in">
      <BrandMark />
      <div className="card">
        <div className="stack tight">
          <h1>Sign in</h1>
          <p className="muted">
            Open the console from your account to get a new sign-in link, or use an API key.
          </p>
        </div>
        {notice && (
          <Callout tone="warn" role="alert">
            {notice}
          </Callout>
        )}
        <Form onSubmit={() => signInWithKey(key)} actions={<SubmitButton>Sign in</SubmitButton>}>
          <TextField label="API key" name="token" type="password" value={key} onChange={setKey} />
        </Form>
      </div>
    </main>
  );
}
