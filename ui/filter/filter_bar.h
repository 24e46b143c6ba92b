#pragma once

#include "core/server/worker.h"
#include "ui/filter/filter_edit.h"
#include "ui/widgets/basics.h"

class QMenu;

namespace Tusk {

/// The filter of a capture's list: its text, what is wrong with that, and the earlier and saved filters.
class FilterBar : public QWidget
{
    Q_OBJECT

public:
    FilterBar();

    /// Names are completed from this capture.
    void setCapture(const CapturePtr &capture);
    /// The one that was applied last.
    const Filter &filter() const { return m_filter; }
    const Vocabulary &vocabulary() const { return m_edit->vocabulary(); }
    /// For switches that go with the filter.
    ToolStrip *strip() const { return m_strip; }

    /// The filter that the empty field suggests.
    void setExample(const QString &filter);
    void apply(const QString &text);
    /// Applies this as well as the present filter.
    void narrow(const QString &condition);

Q_SIGNALS:
    void applied();
    void leftDownwards();
    void vocabularyChanged();

private:
    struct Learner;

    void applyTyped();
    void showRemark();
    void fillMenu(QMenu *menu);
    void askForName();
    void learnNames();

    ToolStrip *m_strip;
    FilterEdit *m_edit;
    QLabel *m_remark;
    Filter m_filter;
    std::shared_ptr<Learner> m_learner;
    qint64 m_learntThrough = 0;
    bool m_isLearning = false;
    Worker m_worker;
};

} // namespace Tusk
