import { useState } from "react";
import { hasUnsavedEdits } from "../note/session";
import { signInWithPassword, signInWithToken } from "../server/login";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";

export function SignInPage() {
  const [byToken, setByToken] = useState(false);
  return (
    <main className="sign-in popup">
      <title>Sign in · Aloft</title>
      <img src="logo.svg" alt="" />
      <h1>Sign in to Aloft</h1>
      {hasUnsavedEdits() && (
        <p className="warning" role="status">
          This tab holds unsaved changes. Sign in as the same user to save them.
        </p>
      )}
      {byToken ? <TokenForm /> : <PasswordForm />}
      <button type="button" className="button quiet" onClick={() => setByToken(!byToken)}>
        {byToken ? "Use a name and password" : "Use the admin's token"}
      </button>
    </main>
  );
}

const SECRET = { type: "password", autoComplete: "current-password", required: true };

function PasswordForm() {
  return (
    <Form
      action="Sign in"
      onSubmit={(field) => signInWithPassword(field("user").trim(), field("password"))}
    >
      <Field label="User name" name="user" autoComplete="username" autoFocus required />
      <Field label="Password" name="password" {...SECRET} />
    </Form>
  );
}

function TokenForm() {
  return (
    <Form action="Sign in" onSubmit={(field) => signInWithToken(field("token").trim())}>
      <p className="muted">
        Open the link that <code>aloft serve</code> printed, or enter its token here.
      </p>
      <Field label="Token" name="token" autoFocus {...SECRET} />
    </Form>
  );
}
