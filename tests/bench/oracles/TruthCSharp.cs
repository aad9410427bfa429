// C# truth: asks Roslyn where each call and `new` goes. The whole corpus is one compilation.
// usage: dotnet truth.dll ROOT REFERENCE_ASSEMBLIES [DEFINE...]      (prints the facts that compilers.py describes)
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

class Truth(SemanticModel model)
{
    static readonly StreamWriter Out = new(Console.OpenStandardOutput());
    static readonly Dictionary<ISymbol, string> Keys = new(SymbolEqualityComparer.Default);

    string File => model.SyntaxTree.FilePath;

    static void Emit(params object[] fields) => Out.WriteLine(string.Join('\t', fields));

    static string Key(ISymbol symbol)
    {
        if (symbol is IMethodSymbol method)
        {
            method = (method.ReducedFrom ?? method).OriginalDefinition;
            symbol = method.PartialImplementationPart ?? method;
        }
        Keys.TryAdd(symbol.OriginalDefinition, $"#{Keys.Count}");
        return Keys[symbol.OriginalDefinition];
    }

    static string Callee(ISymbol symbol) =>
        Key(symbol is IMethodSymbol { MethodKind: MethodKind.Constructor } ? symbol.ContainingType : symbol);

    int Line(int position) => model.SyntaxTree.GetText().Lines.GetLineFromPosition(position).LineNumber + 1;

    string Define(string key, SyntaxNode node, SyntaxToken name, string kind, string scope, int? end = null)
    {
        Emit("def", key, File, Line(name.SpanStart), name.ValueText, kind, scope, Line(node.SpanStart), Line(end ?? node.Span.End));
        return key;
    }

    string DefineType(BaseTypeDeclarationSyntax node, INamedTypeSymbol type, string scope)
    {
        if (type.DeclaringSyntaxReferences[0].GetSyntax() == node)
        {
            Relate(type);
            return Define(Key(type), node, node.Identifier, "class", scope);
        }
        // Any part of a partial type stands for the type, as a constructor does.
        var part = $"{File}:{node.SpanStart}";
        Define(part + " as callee", node, node.Identifier, "constructor", Key(type), node.Identifier.SpanStart);
        return Define(part, node, node.Identifier, "class", scope);
    }

    static void Relate(INamedTypeSymbol type)
    {
        for (var parent = type.BaseType; parent != null; parent = parent.BaseType) Emit("overrides", Key(type), Key(parent));
        foreach (var method in type.GetMembers().OfType<IMethodSymbol>())
            for (var parent = method.OverriddenMethod; parent != null; parent = parent.OverriddenMethod)
                Emit("overrides", Key(method), Key(parent));
        foreach (var wanted in type.AllInterfaces.SelectMany(each => each.GetMembers().OfType<IMethodSymbol>()))
            if (type.FindImplementationForInterfaceMember(wanted) is { } own)
                foreach (var method in type.GetMembers(own.Name).Where(each => each.IsOverride).Append(own))
                    Emit("overrides", Key(method), Key(wanted));
    }

    string Declare(SyntaxNode node, string scope)
    {
        string Member(SyntaxToken name, string kind, string owner = null) =>
            Define(Key(model.GetDeclaredSymbol(node)), node, name, kind, owner ?? scope);

        return node switch
        {
            BaseTypeDeclarationSyntax type => DefineType(type, model.GetDeclaredSymbol(type), scope),
            DelegateDeclarationSyntax type => Member(type.Identifier, "class"),
            MethodDeclarationSyntax method when model.GetDeclaredSymbol(method).PartialImplementationPart != null => scope,
            MethodDeclarationSyntax method => Member(method.Identifier, model.GetDeclaredSymbol(method).IsAbstract ? "signature" : "method"),
            LocalFunctionStatementSyntax function => Member(function.Identifier, "function"),
            ConstructorDeclarationSyntax member => Member(member.Identifier, "constructor", Key(model.GetDeclaredSymbol(member).ContainingType)),
            DestructorDeclarationSyntax member => Member(member.Identifier, "method"),
            OperatorDeclarationSyntax member => Member(member.OperatorKeyword, "method"),
            ConversionOperatorDeclarationSyntax member => Member(member.OperatorKeyword, "method"),
            PropertyDeclarationSyntax member => Member(member.Identifier, "property"),
            IndexerDeclarationSyntax member => Member(member.ThisKeyword, "property"),
            EventDeclarationSyntax member => Member(member.Identifier, "property"),
            _ => scope,
        };
    }

    static SimpleNameSyntax NameOf(SyntaxNode node) => node switch
    {
        MemberAccessExpressionSyntax access => access.Name,
        MemberBindingExpressionSyntax binding => binding.Name,
        QualifiedNameSyntax qualified => qualified.Right,
        AliasQualifiedNameSyntax qualified => qualified.Name,
        _ => node as SimpleNameSyntax,
    };

    void Call(SyntaxNode node, SimpleNameSyntax name, string scope)
    {
        var symbol = model.GetSymbolInfo(node).Symbol;
        if (symbol is IMethodSymbol { MethodKind: MethodKind.DelegateInvoke } invoked) Emit("unjudged", scope, Key(invoked.ContainingType), "indirect");
        else if (symbol is IMethodSymbol) Emit("call", scope, Callee(symbol), Line((name ?? node).SpanStart));
        else if (node is BaseObjectCreationExpressionSyntax made && model.GetTypeInfo(made).Type is { TypeKind: TypeKind.Delegate } type)
            Emit("unjudged", scope, Key(type), "delegate");
        else if (name?.Identifier.Text is not (null or "nameof")) Emit("unresolved", scope, name.Identifier.ValueText);
        else foreach (var candidate in model.GetSymbolInfo(node).CandidateSymbols) Emit("unjudged", scope, Callee(candidate), "unresolved");
    }

    void Use(ExpressionSyntax node, string scope)
    {
        if (model.GetConversion(node) is { IsUserDefined: true, MethodSymbol: { } conversion }) Emit("unjudged", scope, Key(conversion), "generated");
        var whole = NameOf(node.Parent) == node ? node.Parent : node;
        var isCalled = whole.Parent is InvocationExpressionSyntax call && call.Expression == whole;
        if (node is InvocationExpressionSyntax or BaseObjectCreationExpressionSyntax) return;
        var symbol = model.GetSymbolInfo(node).Symbol;
        if (symbol is IPropertySymbol) Emit("unjudged", scope, Key(symbol), "property");
        else if (symbol is IMethodSymbol && !isCalled) Emit("unjudged", scope, Callee(symbol), NameOf(node) == null ? "generated" : "reference");
    }

    void Visit(SyntaxNode node, string scope)
    {
        scope = Declare(node, scope);
        switch (node)
        {
            case InvocationExpressionSyntax call: Call(call, NameOf(call.Expression), scope); break;
            case ObjectCreationExpressionSyntax made: Call(made, NameOf(made.Type), scope); break;
            case ImplicitObjectCreationExpressionSyntax or ConstructorInitializerSyntax or PrimaryConstructorBaseTypeSyntax: Call(node, null, scope); break;
            case ConstructorDeclarationSyntax { Initializer: null } constructor when model.GetDeclaredSymbol(constructor).ContainingType.BaseType is { } parent:
                Emit("unjudged", scope, Key(parent), "generated");
                break;
            case InitializerExpressionSyntax elements when elements.IsKind(SyntaxKind.CollectionInitializerExpression):
                foreach (var element in elements.Expressions)
                    if (model.GetCollectionInitializerSymbolInfo(element).Symbol is { } add) Emit("unjudged", scope, Key(add), "generated");
                break;
            case CommonForEachStatementSyntax loop when model.GetForEachStatementInfo(loop).GetEnumeratorMethod is { } enumerate:
                Emit("unjudged", scope, Key(enumerate), "generated");
                break;
        }
        if (node is ExpressionSyntax expression) Use(expression, scope);
        foreach (var child in node.ChildNodesAndTokens())
            if (child.IsNode) Visit(child.AsNode(), scope);
            else foreach (var trivia in child.GetLeadingTrivia().Where(each => each.IsKind(SyntaxKind.DisabledTextTrivia)))
                SwitchedOff(trivia, child.AsToken().Parent, scope);
    }

    // Text that #if switches off hangs on the next token, which may open the next member.
    void SwitchedOff(SyntaxTrivia trivia, SyntaxNode next, string scope)
    {
        var around = next.AncestorsAndSelf().OfType<MemberDeclarationSyntax>().FirstOrDefault(each => each.SpanStart < trivia.SpanStart);
        foreach (Match called in Regex.Matches(trivia.ToString(), @"(\w+)\s*(<[^()]*>)?\s*\("))
            Emit("unresolved", around is null or BaseNamespaceDeclarationSyntax or BaseTypeDeclarationSyntax ? File : scope, called.Groups[1]);
    }

    static void Main(string[] arguments)
    {
        var (root, parsing) = (arguments[0], new CSharpParseOptions(LanguageVersion.Latest, preprocessorSymbols: arguments[2..]));
        var trees = Directory.EnumerateFiles(root, "*.cs", SearchOption.AllDirectories).Order(StringComparer.Ordinal)
            .Select(path => CSharpSyntaxTree.ParseText(System.IO.File.ReadAllText(path), parsing, Path.GetRelativePath(root, path).Replace('\\', '/')))
            .ToList();
        var references = Directory.EnumerateFiles(arguments[1], "*.dll").Select(path => MetadataReference.CreateFromFile(path));
        var compilation = CSharpCompilation.Create("corpus", trees, references, new(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));

        Emit("oracle", $"Roslyn {typeof(Compilation).Assembly.GetName().Version.ToString(2)}");
        foreach (var tree in trees)
        {
            Emit("def", tree.FilePath, tree.FilePath, 0, "<module>", "module", "", 0, 0);
            new Truth(compilation.GetSemanticModel(tree)).Visit(tree.GetRoot(), tree.FilePath);
        }
        Out.Flush();
    }
}
