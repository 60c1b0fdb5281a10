name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  ORT_DISABLE_TELEMETRY: "1"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { installer: deb, runner: ubuntu-24.04 }
          - { installer: tar, runner: ubuntu-24.04 }
          - { installer: windows, runner: ubuntu-24.04 }
          - { installer: macos, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Take the signing certificate
        if: matrix.installer == 'macos'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          if [[ -n $CERTIFICATE ]]; then
            identity=$(packaging/macos/import-certificate)
            echo "DICTATION_SIGNING_IDENTITY=$identity" >> "$GITHUB_ENV"
          elif [[ $GITHUB_REF_TYPE == tag ]]; then
            echo "::error::Without the secret MACOS_CERTIFICATE, each upgrade loses the app's permissions. See docs/development/packaging.md."
            exit 1
          fi
      - run: packaging/build ${{ matrix.installer }}
      - name: Transcribe from it
        if: matrix.installer != 'windows'
        run: packaging/check ${{ matrix.installer }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.installer }}
          path: dist/*

  try-on-windows:
    needs: build
    runs-on: windows-2022
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: windows
      - name: Install, transcribe and uninstall
        shell: pwsh
        run: |
          Start-Process (Get-Item *-setup.exe) /S -Wait
          Add-Type -AssemblyName System.Speech
          $voice = New-Object System.Speech.Synthesis.SpeechSynthesizer
          $voice.SetOutputToWaveFile("$PWD\clip.wav")
          $voice.Speak("Please send me the report.")
          $voice.Dispose()
          $folder = "$env:LOCALAPPDATA\Programs\Dictation"
          $text = & "$folder\dictation.cmd" transcribe clip.wav
          if ("$text" -notmatch "report") { throw "It heard: $text" }
          Start-Process "$folder\uninstall.exe" /S -Wait

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: try-on-windows
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum dictation* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" dictation* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
