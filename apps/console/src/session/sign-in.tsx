import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { clientWith } from '../api';
import { Button, Command, Field, fieldOf } from '../ui/controls';
import { Card } from '../ui/layout';
import mark from '../ui/mark.svg';
import { Failure, Loading } from '../ui/states';
import { setSession, useSession } from './session';

type Proof = { code: string } | { token: string };

/** A typed token is traded for a session at once, and is never stored. */
async function signIn(proof: Proof): Promise<void> {
  if ('token' in proof && !/^[\x21-\x7e]+$/.test(proof.token))
    throw new Error('That holds characters that no token has.');
  const { code } = 'code' in proof ? proof : await clientWith(proof.token).post('/console/codes');
  const { token } = await clientWith('').post('/console/sessions', { body: { code } });
  setSession(token);
}

function linkedCode(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get('code');
}

/** Shows its children to someone who is signed in, at the address that was asked for. */
export function SignedIn({ children }: { children: (session: string) => ReactNode }): ReactNode {
  const session = useSession();
  const { mutate, reset, error, isPending, variables } = useMutation({
    mutationFn: signIn,
    gcTime: 0,
  });
  useEffect(() => {
    const follow = (): void => {
      const code = linkedCode();
      if (!code) return;
      history.replaceState(null, '', location.pathname + location.search);
      mutate({ code });
    };
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, [mutate]);

  if (linkedCode() ?? (isPending && 'code' in variables)) return <Loading />;
  if (session) return children(session);
  return (
    <main className="sign-in">
      <title>Sign in · Proofloop</title>
      <div className="brand">
        <img src={mark} alt="" width="32" height="32" />
        Proofloop
      </div>
      <Card>
        <h1>Sign in</h1>
        <p className="muted">From a terminal, this opens the console already signed in:</p>
        <div>
          <Command text="proofloop open" />
        </div>
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            mutate(
              { token: fieldOf(new FormData(event.currentTarget), 'token') ?? '' },
              { onSuccess: reset },
            );
          }}
        >
          <Field label="Or paste a token">
            <input name="token" type="password" autoComplete="off" required autoFocus />
          </Field>
          <Failure error={error} />
          <Button type="submit" kind="primary" busy={isPending}>
            Sign in
          </Button>
        </form>
      </Card>
      <p className="small muted">
        A session lasts 12 hours. The token is not kept in this browser.
      </p>
    </main>
  );
}
