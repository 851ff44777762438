import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Far from UTC, so that a date read in local time shows up as a failure.
    env: { TZ: 'Pacific/Kiritimati' },
    testTimeout: 180_000,
    hookTimeout: 600_000,
    projects: [
      { extends: true, test: { name: 'core', include: ['tests/**/*.test.ts'], exclude: ['tests/site/**'] } },
      {
        extends: true,
        test: { name: 'site', include: ['tests/site/**/*.test.ts'], globalSetup: 'tests/support/shipped-site.ts' },
      },
    ],
  },
});
