#pragma once

#include "core/filter/vocabulary.h"

#include <QLineEdit>

class QAbstractItemView;
class QStringListModel;

namespace Tusk {

/// A line for a filter, which completes names and underlines a mistake as it is typed.
class FilterEdit : public QLineEdit
{
    Q_OBJECT

public:
    FilterEdit();

    void setVocabulary(const Vocabulary &vocabulary);
    const Vocabulary &vocabulary() const { return m_vocabulary; }
    /// None while the text has a mistake.
    const std::optional<Filter> &filter() const { return m_filter; }
    /// The mistake; or, if there is a filter, a name in it that the capture seems to lack.
    const std::optional<FilterMistake> &remark() const { return m_remark; }
    /// Parses the text again, so that a time such as '5 min ago' counts from now.
    void check();

Q_SIGNALS:
    void checked();
    /// Down was pressed, with nothing new typed to complete.
    void leftDownwards();

protected:
    bool focusNextPrevChild(bool next) override;
    void keyPressEvent(QKeyEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    QAbstractItemView *popup();
    void offerCompletions();
    void complete(const QString &choice);

    Vocabulary m_vocabulary;
    std::optional<Filter> m_filter = Filter();
    std::optional<FilterMistake> m_remark;
    QStringListModel *m_choices;
    QCompleter *m_completer;
    int m_wordStart = 0;
};

/// The zone in which the user reads times, and so types them.
QTimeZone typingZone();

} // namespace Tusk
