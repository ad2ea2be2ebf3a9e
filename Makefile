# `make` builds into build/ and installs nothing; ./setup.sh gets what it needs.

BUILD ?= build
CFLAGS ?= -O2 -g
LLVM_CONFIG ?= llvm-config-22
PYTHON ?= python3
CUDA_HOME ?= /usr/local/cuda

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.PHONY: all test sanitized lint format bench clean

LANGUAGE := -std=gnu17 -D_GNU_SOURCE -Isrc -I$(BUILD)/generated
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP

objects = $(patsubst src/%.c,$(BUILD)/objects/%.o,$(wildcard $(1)))
GENERATED := $(BUILD)/generated/lexer.c $(BUILD)/generated/parser.c
LIBRARY_OBJECTS := $(call objects,src/*/*.c) $(GENERATED:.c=.o)

# gkc-llc needs LLVM's static libraries. Without it gkc runs the stock tools, more slowly.
LLVM_PREFIX := $(shell $(LLVM_CONFIG) --prefix 2>/dev/null)
HAS_STATIC_LLVM := $(wildcard $(LLVM_PREFIX)/lib/libLLVMNVPTXCodeGen.a)

all: $(BUILD)/gkc $(if $(HAS_STATIC_LLVM),$(BUILD)/gkc-llc)

$(BUILD)/generated/parser.c $(BUILD)/generated/parser.h &: src/parser.y
	@mkdir -p $(@D)
	bison -Wall -Werror --header=$(BUILD)/generated/parser.h -o $(BUILD)/generated/parser.c $<

$(BUILD)/generated/lexer.c: src/lexer.re
	@mkdir -p $(@D)
	re2c -W -Werror --no-generation-date --no-version -o $@ $<

$(BUILD)/generated/parser.o: WARNINGS += -Wno-unused-but-set-variable
$(BUILD)/generated/%.o: $(BUILD)/generated/%.c | $(BUILD)/generated/parser.h
	$(COMPILE) -c -o $@ $<

$(BUILD)/objects/%.o: src/%.c | $(BUILD)/generated/parser.h
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(BUILD)/libgkc.a: $(LIBRARY_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

# Jansson is linked statically because loading it would take longer than parsing a kernel.
$(BUILD)/gkc: $(call objects,src/tools/gkc/*.c) $(BUILD)/libgkc.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -l:libjansson.a -lm

$(BUILD)/objects/tools/gkc-llc/%.o: CPPFLAGS += -isystem $(LLVM_PREFIX)/include
$(BUILD)/gkc-llc: $(call objects,src/tools/gkc-llc/*.c)
	$(CXX) -static -s -Wl,--gc-sections -o $@ $^ \
	    $$($(LLVM_CONFIG) --link-static --ldflags --libs nvptx passes irreader linker bitreader) \
	    -lz -lzstd

$(BUILD)/nvrtc-compile: bench/nvrtc_compile.c
	$(COMPILE) -isystem $(CUDA_HOME)/include -o $@ $< \
	    -L$(CUDA_HOME)/lib64 -Wl,-rpath,$(CUDA_HOME)/lib64 -lnvrtc

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/generated/*.d $(BUILD)/objects/*/*.d $(BUILD)/objects/tools/*/*.d)
