//! Skips the syntax of Direct3D's effect files, which old shaders still carry: techniques, state blocks and
//! annotations.
//!
//! None of it affects a shader's code. Each `skip_` function warns, adds nothing to the tree, and returns the input
//! that follows.

use super::error::{Error, Expected};
use super::input::Input;
use crate::base::diagnostic::Lint;
use crate::base::symbol::word;
use crate::front::preprocess::TokenKind;

type Rest<'a> = Result<Input<'a>, nom::Err<Error>>;

fn warn(input: Input<'_>, message: &str) {
    input.reports().warn(Lint::EffectsSyntax, input.span(), message);
}

pub(super) fn starts_technique(input: Input<'_>) -> bool {
    matches!(input.symbol(), word::TECHNIQUE | word::TECHNIQUE10 | word::TECHNIQUE11)
        && !input.context.scopes.meaning(input.symbol()).is_type()
}

/// Skips `technique Name <...> { ... }`.
pub(super) fn skip_technique(start: Input<'_>) -> Rest<'_> {
    warn(start, "this technique is ignored: the host program chooses the shaders of a pipeline");
    let mut input = if start.next().is_name() { start.next().next() } else { start.next() };
    if input.is(TokenKind::Less) {
        input = skip_annotations(input)?;
    }
    skip_braces(input)
}

/// The types of globals that describe a pipeline to Direct3D: those of effect files, then ray tracing's subobjects.
const PIPELINE_OBJECTS: &str = "BlendState DepthStencilState DepthStencilView RasterizerState RenderTargetView \
    VertexShader HullShader DomainShader GeometryShader PixelShader ComputeShader vertexshader pixelshader texture \
    texture1D texture2D texture3D textureCUBE \
    GlobalRootSignature LocalRootSignature StateObjectConfig SubobjectToExportsAssociation RaytracingShaderConfig \
    RaytracingPipelineConfig RaytracingPipelineConfig1 TriangleHitGroup ProceduralPrimitiveHitGroup";

pub(super) fn starts_pipeline_object(input: Input<'_>) -> bool {
    input.is_name()
        && !input.context.scopes.meaning(input.symbol()).is_type()
        && input.next().is_name()
        && !input.next().next().is(TokenKind::OpenParen)
        && PIPELINE_OBJECTS.split(' ').any(|name| name == input.text())
}

pub(super) fn skip_pipeline_object(start: Input<'_>) -> Rest<'_> {
    warn(start, &format!("this `{}` is ignored: the host program describes the pipeline", start.text()));
    let mut input = start.next().next();
    if input.is(TokenKind::Less) {
        input = skip_annotations(input)?;
    }
    while !matches!(input.kind(), TokenKind::Semicolon | TokenKind::CloseBrace | TokenKind::End) {
        input = if input.is(TokenKind::OpenBrace) { skip_braces(input)? } else { input.next() };
    }
    input.consume(TokenKind::Semicolon)
}

/// Whether `{ Filter = ...; }` or `= sampler_state { ... }` follows a declared name.
pub(super) fn starts_state(input: Input<'_>) -> bool {
    let (first, second) = (input.next(), input.next().next());
    match input.kind() {
        TokenKind::OpenBrace => {
            first.is(TokenKind::CloseBrace)
                || (first.is_name() && matches!(second.kind(), TokenKind::Assign | TokenKind::OpenBracket))
        }
        TokenKind::Assign => first.is_word(word::SAMPLER_STATE) && second.is(TokenKind::OpenBrace),
        _ => false,
    }
}

pub(super) fn skip_state(input: Input<'_>) -> Rest<'_> {
    warn(input, "this state block is ignored: the host program sets the state of a sampler");
    skip_braces(if input.is(TokenKind::Assign) { input.next().next() } else { input })
}

fn skip_braces(open: Input<'_>) -> Rest<'_> {
    let (mut input, mut depth) = (open.consume(TokenKind::OpenBrace)?, 1);
    while depth > 0 {
        match input.kind() {
            TokenKind::OpenBrace => depth += 1,
            TokenKind::CloseBrace => depth -= 1,
            TokenKind::End => return input.expected(Expected::Token(TokenKind::CloseBrace)),
            _ => {}
        }
        input = input.next();
    }
    Ok(input)
}

/// Skips `< string Name = "x"; >`. It ends at a `>` that directly follows the `<` or a `;`.
pub(super) fn skip_annotations(open: Input<'_>) -> Rest<'_> {
    let mut input = open.next();
    while !(input.is(TokenKind::Greater) && matches!(input.previous().kind, TokenKind::Less | TokenKind::Semicolon)) {
        if input.is(TokenKind::End) {
            return open.expected(Expected::Token(TokenKind::Semicolon));
        }
        input = input.next();
    }
    warn(open, "this annotation is ignored");
    Ok(input.next())
}
