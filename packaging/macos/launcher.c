/* Runs Python inside the bundle's own program, so that macOS gives its permissions, its name and
   its icon to Dictation, and not to "python3". */
#include <Python.h>
#include <libgen.h>
#include <limits.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

static char *own_path(char *path) {
#ifdef __APPLE__
    char given[PATH_MAX];
    uint32_t size = sizeof given;
    return _NSGetExecutablePath(given, &size) ? NULL : realpath(given, path);
#else /* so that it can be tried without a Mac */
    return realpath("/proc/self/exe", path);
#endif
}

static void check(PyStatus status) {
    if (PyStatus_Exception(status)) Py_ExitStatusException(status);
}

int main(int argc, char **argv) {
    char self[PATH_MAX], home[PATH_MAX + 16], python[PATH_MAX + 32];
    if (!own_path(self)) return 1;
    snprintf(home, sizeof home, "%s/Resources", dirname(dirname(self)));
    snprintf(python, sizeof python, "%s/bin/python3", home);

    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    config.isolated = 1;
    config.parse_argv = 0;
    config.write_bytecode = 0; /* it would break the signature */
    check(PyConfig_SetBytesArgv(&config, argc, argv));
    check(PyConfig_SetBytesString(&config, &config.home, home));
    check(PyConfig_SetBytesString(&config, &config.executable, python));
    check(PyConfig_SetBytesString(&config, &config.run_module, "dictation"));
    check(Py_InitializeFromConfig(&config));
    PyConfig_Clear(&config);
    return Py_RunMain();
}
