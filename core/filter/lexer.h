#pragma once

#include <QList>
#include <QString>

namespace Tusk {

struct FilterToken
{
    enum Type { Path, String, Symbol, End };

    /// One name of a dotted path.
    struct Part
    {
        QString text;
        bool isQuoted = false;
    };

    /// Whether it is this symbol, or this word in any letter case and with no quotes.
    bool is(const char *word) const { return isBare() && text.compare(QLatin1String(word), Qt::CaseInsensitive) == 0; }
    bool isBare() const { return type != String && !hasQuotes; }
    qsizetype end() const { return position + length; }

    Type type = End;
    QString text; ///< Without quotes; a path's parts are joined by dots.
    QList<Part> parts;
    qsizetype position = 0;
    qsizetype length = 0;
    bool hasQuotes = false;
    bool isUnclosed = false;
};

/// It never fails, so that half-typed text can be completed. The last token is an End.
QList<FilterToken> tokenizeFilter(const QString &text);

} // namespace Tusk
