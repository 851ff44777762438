# Makes and publishes an edition each month. docs/crawling.md lists the repository variables that set it up.
name: Crawl

on:
  schedule:
    # Off the hour, when GitHub drops fewer scheduled runs.
    - cron: '23 3 4 * *'
  workflow_dispatch:
    inputs:
      kind:
        description: A pulse feeds the trend. A report also has its own page, charts and downloads.
        type: choice
        options: [pulse, report]
        default: pulse

concurrency:
  group: crawl

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  PANEL: ${{ vars.CENSUS_PANEL || 'tranco-10k' }}
  SHARDS: ${{ vars.CENSUS_SHARDS || '1' }}

jobs:
  # Settles whatever all the shards must agree on.
  plan:
    # A copy of the repository crawls on a schedule only once its owner has said who is crawling.
    if: github.event_name != 'schedule' || vars.CENSUS_CONTACT != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    outputs:
      date: ${{ steps.plan.outputs.date }}
      kind: ${{ steps.plan.outputs.kind }}
      last: ${{ steps.plan.outputs.last }}
      tranco: ${{ steps.plan.outputs.tranco }}
      shards: ${{ steps.plan.outputs.shards }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7
        with:
          ref: ${{ github.ref }}
          persist-credentials: false
      - id: plan
        env:
          KIND: ${{ inputs.kind }}
          TRANCO: ${{ vars.CENSUS_TRANCO }}
        run: |
          today=$(date -u +%F)
          if [ -z "$KIND" ]; then
            case $today in *-01-* | *-04-* | *-07-* | *-10-*) KIND=report ;; *) KIND=pulse ;; esac
          fi
          last=
          for folder in data/editions/"$PANEL"/*/; do
            if [ -d "$folder" ]; then last=$(basename "$folder"); fi
          done
          if [ -f "data/panels/$PANEL/domains.csv" ]; then
            TRANCO=
          elif [ "${TRANCO:-latest}" = latest ]; then
            TRANCO=$(curl -fsS --retry 3 https://tranco-list.eu/api/lists/date/latest | jq -er .list_id)
          fi
          {
            echo "date=$today"
            echo "kind=$KIND"
            echo "last=$last"
            echo "tranco=$TRANCO"
            echo "shards=[$(seq -s, "$SHARDS")]"
          } >> "$GITHUB_OUTPUT"

  crawl:
    needs: plan
    runs-on: ubuntu-24.04
    timeout-minutes: 355
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.shards) }}
    env:
      DATE: ${{ needs.plan.outputs.date }}
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7
        with:
          ref: ${{ github.ref }}
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7
        with:
          node-version: 24
      - run: npm ci
      - name: Restore the last snapshot
        if: needs.plan.outputs.last != ''
        env:
          GH_TOKEN: ${{ github.token }}
          LAST: ${{ needs.plan.outputs.last }}
        run: |
          gh release download "snapshot-$PANEL-$LAST" --dir "data/snapshots/$PANEL/$LAST" \
            --pattern snapshot.warc.gz --pattern "shard-$SHARD-of-$SHARDS.warc.gz" ||
            echo "::warning::No snapshot of $LAST was found, so every file is fetched in full."
      - name: Restore an earlier attempt's work
        if: github.run_attempt != '1'
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8
        with:
          pattern: shard-${{ matrix.shard }}
          merge-multiple: true
          path: data
      - name: Crawl
        # Short of the job's limit, so that an unfinished crawl is still kept.
        timeout-minutes: 330
        env:
          CONTACT: ${{ vars.CENSUS_CONTACT }}
          TRANCO: ${{ needs.plan.outputs.tranco }}
          TOP: ${{ vars.CENSUS_TOP || '10000' }}
        run: |
          draw=()
          if [ -n "$TRANCO" ]; then
            echo '{"limits": ["Fetched from GitHub-hosted runners. Some sites refuse data-centre addresses."]}' \
              > "$RUNNER_TEMP/about.json"
            draw=(--tranco "$TRANCO" --top "$TOP" --about "$RUNNER_TEMP/about.json")
          fi
          node bin/census.js crawl "${draw[@]}" --panel "$PANEL" --date "$DATE" --contact "$CONTACT" \
            --shard "$SHARD/$SHARDS"
      - name: Keep the shard, finished or not
        if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7
        with:
          name: shard-${{ matrix.shard }}
          path: |
            data/panels/${{ env.PANEL }}
            data/snapshots/${{ env.PANEL }}/${{ env.DATE }}
          overwrite: true
          compression-level: 0
          retention-days: 7

  publish:
    needs: [plan, crawl]
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: write
    env:
      DATE: ${{ needs.plan.outputs.date }}
      KIND: ${{ needs.plan.outputs.kind }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7
        with:
          ref: ${{ github.ref }}
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7
        with:
          node-version: 24
      - run: npm ci
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: data
      - name: Join the shards into the edition
        run: |
          pulse=()
          if [ "$KIND" = pulse ]; then pulse=(--pulse); fi
          node bin/census.js import "data/snapshots/$PANEL/$DATE"/shard-*.warc.gz \
            --panel "$PANEL" --date "$DATE" "${pulse[@]}"
      - name: Keep the snapshot as a release asset
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tag="snapshot-$PANEL-$DATE"
          # An asset may be 2 GiB at most, so a crawl that was split stays split.
          assets=("data/snapshots/$PANEL/$DATE"/shard-*.warc.gz)
          if [ "$SHARDS" = 1 ]; then assets=("data/snapshots/$PANEL/$DATE/snapshot.warc.gz"); fi
          gh release view "$tag" > /dev/null || gh release create "$tag" --latest=false --title "Snapshot: $PANEL, $DATE" \
            --notes "The responses behind this edition, as WARC. They are the sites' own text, which the data licence does not cover."
          gh release upload "$tag" "${assets[@]}" --clobber
      - name: Commit the edition
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git add "data/editions/$PANEL/$DATE" "data/panels/$PANEL"
          git commit -m "Add the $PANEL edition of $DATE"
          git pull --rebase origin "$GITHUB_REF_NAME"
          git push origin "HEAD:$GITHUB_REF_NAME"

  # A push made with GITHUB_TOKEN starts no workflow, so this one calls it.
  deploy:
    needs: publish
    permissions:
      contents: read
      pages: write
      id-token: write
    uses: ./.github/workflows/deploy.yml
