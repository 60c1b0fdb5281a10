; For the present user alone, so it needs no administrator. windows.py gives the values.
Unicode true
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor zlib ; weights hardly shrink, and LZMA would take minutes longer
Name "Dictation"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Dictation"

!include MUI2.nsh
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Dictation"
!define PYTHON "$INSTDIR\runtime\pythonw.exe"
!define MUI_ICON "${SOURCE}/dictation.ico"
!define MUI_UNICON "${SOURCE}/dictation.ico"
!define MUI_FINISHPAGE_RUN "${PYTHON}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "-I -m dictation"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program cannot be opened for writing while it runs.
!macro NoteIfRunning program
    ${If} ${FileExists} "$INSTDIR\runtime\${program}"
        ClearErrors
        FileOpen $0 "$INSTDIR\runtime\${program}" a
        ${If} ${Errors}
            StrCpy $2 running
        ${Else}
            FileClose $0
        ${EndIf}
    ${EndIf}
!macroend

; The app is asked to quit, and finishes its sentence first. A command is waited for.
!macro RemoveRuntime
    ${If} ${FileExists} "$INSTDIR\dictation.cmd"
    ${AndIf} ${FileExists} "${PYTHON}"
        ExecWait '"${PYTHON}" -I -m dictation quit'
        StrCpy $1 0
        ${Do}
            StrCpy $2 ""
            !insertmacro NoteIfRunning pythonw.exe
            !insertmacro NoteIfRunning python.exe
            ${If} $2 == ""
                ${Break}
            ${EndIf}
            Sleep 500
            IntOp $1 $1 + 1
            ${If} $1 > 30
                MessageBox MB_RETRYCANCEL "Quit Dictation, and let its commands finish." /SD IDCANCEL IDRETRY +2
                Abort
            ${EndIf}
        ${Loop}
        RMDir /r "$INSTDIR\runtime"
    ${EndIf}
!macroend

Section
    !insertmacro RemoveRuntime
    SetOutPath "$INSTDIR"
    File /r "${SOURCE}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\Dictation.lnk" "${PYTHON}" "-I -m dictation" "$INSTDIR\dictation.ico"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Dictation"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\dictation.ico"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${SIZE}
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

; Settings, hotwords, history and downloaded models are elsewhere, and stay.
Section Uninstall
    !insertmacro RemoveRuntime
    Delete "$INSTDIR\dictation.cmd"
    Delete "$INSTDIR\dictation.ico"
    Delete "$INSTDIR\LICENSE.txt"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Dictation.lnk"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "Dictation"
SectionEnd
