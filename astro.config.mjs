import mdx from '@astrojs/mdx';
import sitemap from '@astrojs/sitemap';
import { defineConfig } from 'astro/config';

// The address and the data come from src/build/astro.ts.
export default defineConfig({
  trailingSlash: 'ignore',
  integrations: [mdx(), sitemap()],
  markdown: { syntaxHighlight: false },
  devToolbar: { enabled: false },
  build: { inlineStylesheets: 'never' },
  // The content security policy allows no inline script.
  vite: { build: { assetsInlineLimit: 0 } },
});
