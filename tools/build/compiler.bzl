"""The C++ compiler's flags, for rules that run Clang's tools themselves."""

COMPILER_ATTRS = {"_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain")}

def compiler_command(ctx, context = None):
    """What Bazel would run for a C++ file, without the file.

    Args:
      ctx: Of a rule or an aspect with COMPILER_ATTRS and the cpp fragment.
      context: A CompilationContext with further defines and include paths.

    Returns:
      The compiler, and the list of its flags.
    """
    context = context or cc_common.create_compilation_context()
    toolchain = ctx.attr._cc_toolchain[cc_common.CcToolchainInfo]
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    variables = cc_common.create_compile_variables(
        feature_configuration = features,
        cc_toolchain = toolchain,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts,
        preprocessor_defines = depset(transitive = [context.defines, context.local_defines]),
        quote_include_directories = context.quote_includes,
        system_include_directories = context.system_includes,
        use_pic = True,
    )
    return toolchain.compiler_executable, cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = "c++-compile",
        variables = variables,
    )
