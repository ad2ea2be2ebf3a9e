#include "tools/gkc/options.h"

#include "driver/native.h"
#include "support/spelling.h"

#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

static const char help[] =
    "usage: gkc [options] [FILE | -] [-o OUT | -o -]\n"
    "\n"
    "Compiles GPU kernels written in GIR to a cubin.\n"
    "\n"
    "  -o OUT              where to write; by default FILE's base name for a cubin,\n"
    "                      and standard output for text\n"
    "  --emit=KIND         cubin, ptx, llvm or gir; by default as OUT's extension says\n"
    "  --verify            only check the input\n"
    "  --arch=TARGET       sm_75 to sm_121, or native; by default GKC_ARCH, else sm_90\n"
    "  -O0, -O1, -O2, -O3  how much to optimise; -O3 is the default\n"
    "  --fp=MODE           strict (the default), contract or fast\n"
    "  --lineinfo          record source lines, for profilers\n"
    "  -Werror             treat warnings as errors\n"
    "  -Wspills            warn when a kernel spills registers\n"
    "  --resources         show each kernel's registers, shared memory and spills\n"
    "  --time              show how long each step took\n"
    "  -v                  show the commands that were run\n"
    "  --save-temps        keep the LLVM IR and the PTX beside the output\n"
    "  --llc[=PATH]        use LLVM's stock tools in place of gkc-llc\n"
    "  --ptxas=PATH        use this ptxas\n"
    "  -Xptxas ARGUMENT    pass an argument on to ptxas\n"
    "  --diagnostics=FORM  text (the default) or json\n"
    "  --color[=WHEN]      auto (the default), always or never\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 done, 1 errors in the input, 2 wrong usage, 3 a tool or I/O failed.\n"
    "The manual is gkc(1), and the language is in gir(5).\n";

/* By Product. */
static const char *const product_names[] = {"gir", "llvm", "ptx", "cubin", NULL};
const char *const gk_product_extensions[] = {".gir", ".ll", ".ptx", ".cubin", NULL};

enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

enum {
    OPTION_FILE = 1, /* What getopt gives for an argument that is no option. */
    OPTION_EMIT = 256,
    OPTION_VERIFY,
    OPTION_ARCH,
    OPTION_FP,
    OPTION_LINEINFO,
    OPTION_RESOURCES,
    OPTION_TIME,
    OPTION_SAVE_TEMPS,
    OPTION_LLC,
    OPTION_PTXAS,
    OPTION_XPTXAS,
    OPTION_DIAGNOSTICS,
    OPTION_COLOR,
    OPTION_VERSION,
};

static const struct option long_options[] = {
    {"emit", required_argument, NULL, OPTION_EMIT},
    {"verify", no_argument, NULL, OPTION_VERIFY},
    {"arch", required_argument, NULL, OPTION_ARCH},
    {"fp", required_argument, NULL, OPTION_FP},
    {"lineinfo", no_argument, NULL, OPTION_LINEINFO},
    {"resources", no_argument, NULL, OPTION_RESOURCES},
    {"time", no_argument, NULL, OPTION_TIME},
    {"save-temps", no_argument, NULL, OPTION_SAVE_TEMPS},
    {"llc", optional_argument, NULL, OPTION_LLC},
    {"ptxas", required_argument, NULL, OPTION_PTXAS},
    {"Xptxas", required_argument, NULL, OPTION_XPTXAS},
    {"diagnostics", required_argument, NULL, OPTION_DIAGNOSTICS},
    {"color", optional_argument, NULL, OPTION_COLOR},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {NULL, 0, NULL, 0},
};

typedef struct {
    Options *options;
    Arena *arena;
    Diagnostics *diagnostics;
    const char *architecture;
    int emit; /* A Product, or -1. */
    int color;
    bool only_verifies;
} Parser;

/* The index of `word` among `words`; 0 after an error. */
static int choose(Parser *parser, const char *option, const char *word, const char *const *words) {
    int index = gk_find_word(words, word);
    if (index < 0)
        gk_error(parser->diagnostics, GK_NOWHERE, "%s takes %s, not '%s'", option,
                 gk_list_words(parser->arena, words), word);
    return index < 0 ? 0 : index;
}

#define CHOOSE(parser, option, word, ...)                                                          \
    choose(parser, option, word, (const char *const[]){__VA_ARGS__, NULL})

static void report_unknown(Parser *parser, const char *argument) {
    const char *name = argument + strspn(argument, "-");
    name = gk_copy_text(parser->arena, name, strcspn(name, "="));
    Speller speller = gk_speller(name);
    for (const struct option *option = long_options; option->name; option++)
        gk_speller_offer(&speller, option->name);
    if (speller.best && strcmp(speller.best, name) == 0)
        gk_error(parser->diagnostics, GK_NOWHERE, "--%s takes no value", name);
    else
        gk_error(parser->diagnostics, GK_NOWHERE, "unknown option '%s'%s", argument,
                 speller.best ? gk_suggestion(parser->arena, &speller, "--") : "; see gkc --help");
}

static void set_once(Parser *parser, const char **setting, const char *value, const char *what) {
    if (*setting)
        gk_error(parser->diagnostics, GK_NOWHERE,
                 "there can be only one %s file, but both '%s' and '%s' are given", what, *setting,
                 value);
    else if (!*value)
        gk_error(parser->diagnostics, GK_NOWHERE, "the name of the %s file is empty", what);
    *setting = value;
}

static void apply(Parser *parser, int option, const char *value, const char *argument) {
    Options *options = parser->options;
    CompileOptions *compile = &options->compile;
    switch (option) {
    case OPTION_FILE: set_once(parser, &options->input, value, "input"); break;
    case 'o': set_once(parser, &options->output, value, "output"); break;
    case 'O': compile->optimization = CHOOSE(parser, "-O", value, "0", "1", "2", "3"); break;
    case 'W':
        *(CHOOSE(parser, "-W", value, "error", "spills") ? &compile->warns_of_spills
                                                         : &compile->warnings_are_errors) = true;
        break;
    case 'v': options->is_verbose = true; break;
    case 'h': options->reply = help; break;
    case OPTION_VERSION: options->reply = "gkc " GK_VERSION "\n"; break;
    case OPTION_EMIT: parser->emit = choose(parser, "--emit", value, product_names); break;
    case OPTION_VERIFY: parser->only_verifies = true; break;
    case OPTION_ARCH: parser->architecture = value; break;
    case OPTION_FP: compile->fp = (FpMode)choose(parser, "--fp", value, gk_fp_mode_names); break;
    case OPTION_LINEINFO: compile->with_lines = true; break;
    case OPTION_RESOURCES: options->shows_resources = true; break;
    case OPTION_TIME: options->shows_time = true; break;
    case OPTION_SAVE_TEMPS: options->saves_temporaries = true; break;
    case OPTION_LLC:
        compile->uses_stock_llvm = true;
        compile->llc = value;
        break;
    case OPTION_PTXAS: compile->ptxas = value; break;
    case OPTION_XPTXAS: GK_PUSH(parser->arena, &compile->ptxas_arguments, value); break;
    case OPTION_DIAGNOSTICS:
        options->uses_json = CHOOSE(parser, "--diagnostics", value, "text", "json");
        break;
    case OPTION_COLOR:
        parser->color =
            value ? CHOOSE(parser, "--color", value, "auto", "always", "never") : COLOR_ALWAYS;
        break;
    case ':': gk_error(parser->diagnostics, GK_NOWHERE, "%s needs a value", argument); break;
    default: report_unknown(parser, argument);
    }
}

static bool terminal_wants_color(void) {
    const char *terminal = getenv("TERM");
    const char *refusal = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && !(refusal && *refusal) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

const char *gk_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *extension_of(const char *path) {
    const char *base = gk_base_name(path);
    const char *dot = strrchr(base, '.');
    return dot && dot != base ? dot : base + strlen(base);
}

const char *gk_with_extension(Arena *arena, const char *path, const char *extension) {
    return gk_format(arena, "%.*s%s", (int)(extension_of(path) - path), path, extension);
}

static void choose_output(Parser *parser) {
    Options *options = parser->options;
    int product = parser->emit;
    if (product < 0 && options->output)
        product = gk_find_word(gk_product_extensions, extension_of(options->output));
    options->product = product < 0 ? PRODUCT_CUBIN : (Product)product;
    bool is_binary = options->product == PRODUCT_CUBIN;
    if (!options->output)
        options->output = is_binary && !gk_is_standard_stream(options->input)
                              ? gk_with_extension(parser->arena, gk_base_name(options->input),
                                                  gk_product_extensions[PRODUCT_CUBIN])
                              : "-";
    if (is_binary && gk_is_standard_stream(options->output) && isatty(STDOUT_FILENO))
        gk_error(parser->diagnostics, GK_NOWHERE,
                 "a cubin cannot be shown on a terminal; name a file with -o");
    options->compile.wanted[options->product] = true;
}

static void choose_files(Parser *parser) {
    Options *options = parser->options;
    if (!options->input && isatty(STDIN_FILENO))
        gk_error(parser->diagnostics, GK_NOWHERE, "no input file; see gkc --help");
    if (!options->input)
        options->input = "-";
    if (parser->only_verifies && (options->output || parser->emit >= 0))
        gk_warning(parser->diagnostics, GK_NOWHERE, "nothing is written with --verify");
    if (parser->only_verifies)
        options->output = NULL;
    else if (!parser->diagnostics->error_count)
        choose_output(parser);
    options->compile.wanted[PRODUCT_CUBIN] |= options->shows_resources;
}

static Status choose_target(Parser *parser) {
    const char *name = parser->architecture ? parser->architecture : getenv("GKC_ARCH");
    if (!parser->architecture && (!name || !*name))
        name = "sm_90";
    const Target **target = &parser->options->compile.target;
    if (strcmp(name, "native") == 0)
        return (*target = gk_native_target(parser->diagnostics)) ? STATUS_OK : STATUS_FAILURE;
    *target = gk_find_target(name);
    if (*target)
        return STATUS_OK;
    const char **names = GK_NEW_ARRAY(parser->arena, const char *, gk_target_count + 2);
    for (size_t i = 0; i < gk_target_count; i++)
        names[i] = gk_targets[i].name;
    names[gk_target_count] = "native";
    choose(parser, parser->architecture ? "--arch" : "GKC_ARCH", name, names);
    return STATUS_BAD_USAGE;
}

Status gk_parse_options(Options *options, int count, char **arguments, Diagnostics *diagnostics) {
    Parser parser = {options, diagnostics->arena, diagnostics, .emit = -1};
    *options = (Options){.compile.optimization = 3};
    /* The "only" form also takes nvcc's -arch=sm_90 and -Xptxas. */
    for (int option = 0, at = optind, reported = 0;
         (option = getopt_long_only(count, arguments, "-:o:O:W:vh", long_options, NULL)) != -1;
         at = optind) {
        if (at != reported)
            apply(&parser, option, optarg, arguments[at]);
        if (option == '?')
            reported = at;
    }
    while (optind < count)
        set_once(&parser, &options->input, arguments[optind++], "input");
    options->uses_color =
        parser.color == COLOR_AUTO ? terminal_wants_color() : parser.color == COLOR_ALWAYS;
    if (!options->reply)
        choose_files(&parser);
    if (diagnostics->error_count)
        return STATUS_BAD_USAGE;
    return options->reply ? STATUS_OK : choose_target(&parser);
}
