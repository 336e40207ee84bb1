import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { createCache } from './api';
import { App } from './app';
import { SignedIn } from './session/sign-in';
import { applyTheme } from './shell/theme';
import './styles/index.css';

applyTheme();

const root = document.getElementById('root');
if (root) {
  createRoot(root).render(
    <QueryClientProvider client={createCache()}>
      <SignedIn>{(session) => <App key={session} />}</SignedIn>
    </QueryClientProvider>,
  );
}
