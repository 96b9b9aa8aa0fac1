import '@fontsource-variable/inter';
import '@fontsource-variable/source-serif-4';
import './styles/theme.css';
import './styles/elements.css';
import './styles/layout.css';
import { mount } from 'svelte';
import App from './App.svelte';
import { registerBuiltInPanels } from './questions/index.ts';
import { session } from './state/session.svelte.ts';

registerBuiltInPanels();
void session.follow();
mount(App, { target: document.body });
