import { signIn } from "../server/login";
import { Form } from "../ui/Form";

export function SignInPage() {
  return (
    <main className="sign-in popup">
      <title>Sign in · Aloft</title>
      <img src="logo.svg" alt="" />
      <h1>Sign in to Aloft</h1>
      <p className="muted">
        Open the link that <code>aloft serve</code> printed, or enter its token here.
      </p>
      <Form action="Sign in" onSubmit={(field) => signIn(field("token").trim())}>
        <label>
          Token
          <input name="token" type="password" autoComplete="current-password" required />
        </label>
      </Form>
    </main>
  );
}
